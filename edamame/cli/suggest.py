"""`edamame suggest`: ranked clues for a person who is the codemaster at a real table."""

import json
import re
from dataclasses import asdict
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Optional

import typer

from fallback.errors import InputError, found_in
from fallback.search.stakes import Board
from fallback.text import fold

from ..files.board import cards_of_a_role, read_board, require_board_size
from ..files.cards import split_words
from ..files.roles import TEAMS
from .advisor_options import (
    ClassicFlag,
    JsonFlag,
    LexiconFlag,
    Scorer,
    chosen_lexicon,
    classic_scorer,
    refuse_a_clash,
)
from .options import choice, option
from .suggest_view import advice_table
from .terminal import console, say_aside
from .word_file import COLUMN_HELP, read_word_file

if TYPE_CHECKING:
    from fallback.lexicon import Lexicon
    from fallback.search.clues import Suggestion

_RISKS = {"cautious": 0.0, "balanced": 0.5, "bold": 1.0}
_QUALITY_MEANS = {
    Scorer.expected: "Quality is the own cards a clue should find, less the cost of its risks.",
    Scorer.classic: "Quality is similarity times coefficient, summed over the close cards.",
}
_Words = Optional[list[str]]


class Rules(str, Enum):
    strict = "strict"
    table = "table"


def suggest(
    files: Annotated[
        Optional[list[Path]],
        typer.Argument(
            metavar="[FILE]",
            show_default=False,
            help="A board, as lines like 'own: whale, ship', as JSON or as CSV.",
        ),
    ] = None,
    own: Annotated[
        _Words, option("Your team's cards, separated by commas.", "WORDS", "Board")
    ] = None,
    opponent: Annotated[_Words, option("The other team's cards.", "WORDS", "Board")] = None,
    neutral: Annotated[_Words, option("The bystanders.", "WORDS", "Board")] = None,
    assassin: Annotated[_Words, option("The assassin, or Duet's three.", "WORDS", "Board")] = None,
    team: Annotated[
        Optional[str], option("red or blue: your team, in a file that uses them.", "NAME", "Board")
    ] = None,
    column: Annotated[
        Optional[str], option("The file's column of cards: its header or number.", "NAME", "Board")
    ] = None,
    test: Annotated[
        Optional[str], option('Judge a clue of your own, such as "ocean 2".', "CLUE")
    ] = None,
    targets: Annotated[_Words, option("Give clues for just these own cards.", "WORDS")] = None,
    limit: Annotated[int, typer.Option(metavar="N", help="How many clues to list.")] = 10,
    max_number: Annotated[Optional[int], option("Cap the number.", "N")] = None,
    risk: Annotated[
        str, typer.Option(metavar="LEVEL", help="cautious, balanced or bold; or 0 to 1.")
    ] = "balanced",
    ban: Annotated[_Words, option("Never suggest these words or their forms.", "WORDS")] = None,
    ban_file: Annotated[Optional[Path], option("More words to ban.", "FILE")] = None,
    ban_column: Annotated[Optional[str], option(COLUMN_HELP, "NAME")] = None,
    names: Annotated[bool, typer.Option(help="Allow names as clues.")] = True,
    rules: Annotated[
        Rules, typer.Option(help="strict also bans a clue that is spelled inside a card.")
    ] = Rules.strict,
    scorer: Annotated[
        Optional[Scorer], typer.Option(show_default=False, help="By default, expected value.")
    ] = None,
    classic: ClassicFlag = None,
    lexicon_path: LexiconFlag = None,
    as_json: JsonFlag = False,
) -> None:
    """Suggest clues for your cards, best first.

    Example: edamame suggest --own "whale, ship, ice cream" --opponent piano --assassin shark
    """
    flags = {"own": own, "opponent": opponent, "neutral": neutral, "assassin": assassin}
    board = _board(files or [], flags, team and choice("--team", team, TEAMS), column)
    banned = _split("ban", ban)
    if ban_file:
        banned += read_word_file(ban_file, ban_column, "--ban-column")
    elif ban_column:
        raise InputError("--ban-column needs --ban-file")
    scorer = scorer or (Scorer.classic if classic else Scorer.expected)
    refuse_a_clash(scorer, classic)
    if scorer is Scorer.classic and risk != "balanced":
        raise InputError("the classic scorer has no --risk; set its coefficients with --classic")
    if test is not None and (targets or scorer is Scorer.classic):
        raise InputError("--test cannot go with --targets or the classic scorer")

    from fallback.search import advisor  # only once the input is good, since it takes a while

    lexicon = chosen_lexicon(lexicon_path)
    if test is not None:
        suggestions, notes = _tested(test, board, _risk(risk), rules.value, lexicon)
    else:
        suggestions = advisor.suggest(
            **asdict(board),
            limit=limit,
            risk=_risk(risk),
            max_number=max_number,
            targets=_split("targets", targets),
            scorer=classic_scorer(classic or ()) if scorer is Scorer.classic else scorer.value,
            banned=banned,
            names=names,
            rules=rules.value,
            lexicon=lexicon,
        )
        notes = [] if suggestions else ["No legal clue fits these options."]
    advice = [(found, advisor.explain(found, board, lexicon)) for found in suggestions]
    notes = [*_board_notes(board, lexicon), *notes]

    if as_json:
        rows = [{**asdict(found), **asdict(why)} for found, why in advice]
        document = {"format": "edamame-suggestions", "version": 1, "scorer": scorer.value}
        results = {"assassin_marked": bool(board.assassin), "suggestions": rows, "notes": notes}
        typer.echo(json.dumps({**document, **results}, indent=2))
    elif advice:
        console().print(advice_table(advice, with_assassin=bool(board.assassin)))
        legend = (
            f"{_QUALITY_MEANS[scorer]} Danger is the wrong card most likely to be guessed first."
        )
        if board.assassin:
            legend += " Assassin is the chance of hitting it in the turn."
        console().print(legend, style="dim")
    for note in notes:
        say_aside(f"Note: {note}", "yellow")


def _board(
    files: list[Path], flags: dict[str, _Words], team: Optional[str], column: Optional[str]
) -> Board:
    if len(files) > 1 or (files and any(flags.values()) and not files[0].expanduser().exists()):
        raise InputError(
            f"{str(files[-1])!r} is neither a flag's value nor the one board file; "
            'give several cards as --own "whale, ship"'
        )
    if not files and not any(flags.values()):
        raise InputError('give a board file, or your cards as --own "whale, ship"')
    cards = {role: _split(role, flags[role]) for role in flags}
    with found_in("--assassin"):
        cards["assassin"] = cards_of_a_role(",".join(flags["assassin"] or ()))
    if files:
        reading = read_board(files[0], team, column)
        say_aside(f"{files[0]}: {reading.summary}")
        cards = {role: [*reading.cards[role], *cards[role]] for role in cards}
    elif team or column:
        raise InputError("--team and --column are for a board file")
    board = Board(**{role: tuple(dict.fromkeys(cards[role])) for role in cards})
    require_board_size(len(board.words))
    return board


def _board_notes(board: Board, lexicon: "Lexicon") -> list[str]:
    from fallback.search import advisor

    notes = advisor.word_notes(board.words, lexicon)
    if notes:
        notes.append("The odds may be wrong wherever the lexicon barely knows a card.")
    if any(len(word.split()) > 2 and not lexicon.knows(word) for word in board.words):
        notes.append("Cards are separated by commas, not by spaces.")
    spellings: dict[str, str] = {}
    for word in board.words:
        if (first := spellings.setdefault(fold(word), word)) != word:
            notes.append(f"The lexicon ignores accents, so {first} and {word} count as one card.")
    if not board.assassin:
        notes.append("No assassin is marked, so these clues do not avoid it. Add --assassin WORD.")
    return notes


def _tested(
    text: str, board: Board, risk: float, rules: str, lexicon: "Lexicon"
) -> "tuple[list[Suggestion], list[str]]":
    """The player's own clue with its odds, or with none and a note that says why."""
    from fallback import barely_known, check_clue
    from fallback.search import advisor

    given = re.fullmatch(r"\s*(\S.{0,59}?)[\s,:]+([0-9]{1,3})\s*", text)
    if not given or not 1 <= int(given[2]) <= max(len(board.own), 1):
        raise InputError(
            f'--test needs a clue and a number from 1 to {len(board.own) or 1}, as in "ocean 1"'
        )
    clue = given[1].upper()
    found = advisor.appraise_clue(clue, int(given[2]), board, risk=risk, lexicon=lexicon)
    check = check_clue(clue, board.words, rules)
    notes = [] if check.legal else [f"{clue} breaks the rules: {check.reason}"]
    if barely_known([clue], lexicon=lexicon):
        return [], [*notes, f"The lexicon cannot read {clue}, so it gives no odds for that clue."]
    return [found], notes


def _split(flag: str, values: _Words) -> list[str]:
    with found_in(f"--{flag}"):
        return split_words(",".join(values or ()))


def _risk(text: str) -> float:
    try:
        return float(_RISKS.get(text.strip().lower(), text))
    except ValueError:
        raise InputError(f"--risk must be {', '.join(_RISKS)} or 0 to 1, not {text!r}") from None
