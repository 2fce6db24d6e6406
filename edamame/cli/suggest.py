"""`edamame suggest`: ranked clues for a person who is the codemaster at a real table."""

import json
from dataclasses import asdict
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Optional

import typer
from rich import box
from rich.table import Table
from rich.text import Text

from fallback.errors import InputError
from fallback.stakes import Board

from ..files.words import read_words, split_words
from .advisor_options import (
    ClassicFlag,
    JsonFlag,
    LexiconFlag,
    Scorer,
    chosen_lexicon,
    classic_scorer,
    refuse_a_clash,
)
from .board_file import read_board
from .options import option
from .terminal import console, error_console, plain

if TYPE_CHECKING:
    from fallback.advisor import Explanation
    from fallback.search import Suggestion

_RISKS = {"cautious": 0.0, "balanced": 0.5, "bold": 1.0}
_ROLE_STYLES = {"opponent": "blue", "neutral": "yellow", "assassin": "bold red"}
_QUALITY_MEANS = {
    Scorer.expected: "Quality is the own cards a clue should find, less the cost of its risks.",
    Scorer.classic: "Quality is similarity times coefficient, summed over the close cards.",
}
_Words = Optional[list[str]]


class Rules(str, Enum):
    strict = "strict"
    table = "table"


def _words(text: str, panel: Optional[str] = None) -> Any:
    return option(text, "WORDS", panel)


def suggest(
    files: Annotated[
        Optional[list[Path]],
        typer.Argument(
            metavar="[FILE]",
            show_default=False,
            help="A board, as lines like 'own: whale, ship', as JSON or as CSV.",
        ),
    ] = None,
    own: Annotated[_Words, _words("Your team's cards, separated by commas.", "Board")] = None,
    opponent: Annotated[_Words, _words("The other team's cards.", "Board")] = None,
    neutral: Annotated[_Words, _words("The bystanders.", "Board")] = None,
    assassin: Annotated[_Words, _words("The assassin, or Duet's three.", "Board")] = None,
    targets: Annotated[_Words, _words("Give clues for just these own cards.")] = None,
    limit: Annotated[int, typer.Option(metavar="N", help="How many clues to list.")] = 10,
    max_number: Annotated[
        Optional[int], typer.Option(metavar="N", show_default=False, help="Cap the number.")
    ] = None,
    risk: Annotated[
        str, typer.Option(metavar="LEVEL", help="cautious, balanced or bold; or 0 to 1.")
    ] = "balanced",
    ban: Annotated[_Words, _words("Never suggest these words or their forms.")] = None,
    ban_file: Annotated[
        Optional[Path], typer.Option(metavar="FILE", show_default=False, help="More words to ban.")
    ] = None,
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
    from fallback import advisor

    flags = {"own": own, "opponent": opponent, "neutral": neutral, "assassin": assassin}
    board = _board(files or [], flags)
    scorer = scorer or (Scorer.classic if classic else Scorer.expected)
    refuse_a_clash(scorer, classic)
    if scorer is Scorer.classic and risk != "balanced":
        raise InputError("the classic scorer has no --risk; set its coefficients with --classic")
    lexicon = chosen_lexicon(lexicon_path)
    suggestions = advisor.suggest(
        **asdict(board),
        limit=limit,
        risk=_risk(risk),
        max_number=max_number,
        targets=_split("targets", targets),
        scorer=classic_scorer(classic or ()) if scorer is Scorer.classic else scorer.value,
        banned=[*_split("ban", ban), *(read_words(ban_file) if ban_file else ())],
        names=names,
        rules=rules.value,
        lexicon=lexicon,
    )
    advice = [(found, advisor.explain(found, board, lexicon)) for found in suggestions]
    notes = advisor.word_notes(board.words, lexicon)
    if any(len(word.split()) > 2 and not lexicon.knows(word) for word in board.words):
        notes.append("Cards are separated by commas, not by spaces.")
    if not suggestions:
        notes.append("No legal clue fits these options.")

    if as_json:
        rows = [{**asdict(found), **asdict(why)} for found, why in advice]
        document = {"format": "edamame-suggestions", "version": 1, "scorer": scorer.value}
        typer.echo(json.dumps({**document, "suggestions": rows, "notes": notes}, indent=2))
    elif advice:
        console().print(_table(advice))
        legend = "Danger is the wrong card most likely to be guessed first. Assassin is the chance"
        console().print(
            f"{_QUALITY_MEANS[scorer]} {legend} of hitting it in the turn.", style="dim"
        )
    for note in notes:
        error_console().print(plain(f"Note: {note}", "yellow"), soft_wrap=True)


def _board(files: list[Path], flags: dict[str, _Words]) -> Board:
    if len(files) > 1 or (files and any(flags.values()) and not files[0].expanduser().exists()):
        raise InputError(
            f"{str(files[-1])!r} is neither a flag's value nor the one board file; "
            'give several cards as --own "whale, ship"'
        )
    if not files and not any(flags.values()):
        raise InputError('give a board file, or your cards as --own "whale, ship"')
    in_file = read_board(files[0]) if files else {}
    cards = {role: [*in_file.get(role, ()), *_split(role, flags[role])] for role in flags}
    return Board(**{role: tuple(split_words(",".join(cards[role]))) for role in cards})


def _split(flag: str, values: _Words) -> list[str]:
    try:
        return split_words(",".join(values or ()))
    except InputError as error:
        raise InputError(f"--{flag}: {error}") from None


def _risk(text: str) -> float:
    try:
        return float(_RISKS.get(text.strip().lower(), text))
    except ValueError:
        raise InputError(f"--risk must be {', '.join(_RISKS)} or 0 to 1, not {text!r}") from None


def _table(advice: "list[tuple[Suggestion, Explanation]]") -> Table:
    table = Table(box=box.HORIZONTALS, show_edge=False, show_lines=True, padding=(0, 1, 0, 0))
    table.add_column("Clue", overflow="fold")
    table.add_column("Targets, and why they fit", overflow="fold")
    table.add_column("Quality", justify="right", no_wrap=True)
    table.add_column("Danger", overflow="fold")
    table.add_column("Assassin", justify="right", no_wrap=True)
    for found, why in advice:
        danger = Text("none", "dim")
        if why.danger_role:
            card = plain(why.danger, _ROLE_STYLES[why.danger_role])
            danger = Text.assemble(card, f"\n{why.danger_role} {_percent(why.danger_chance)}")
        table.add_row(
            plain(f"{found.clue} {found.number}", "bold"),
            _reasons(why.reasons),
            f"{found.quality:.2f}",
            danger,
            _percent(found.assassin_chance),
        )
    return table


def _reasons(reasons: dict[str, str]) -> Text:
    """A line for each reason, after the targets that share it."""
    lines = []
    for reason in dict.fromkeys(reasons.values()):
        targets = ", ".join(target for target in reasons if reasons[target] == reason)
        lines.append(Text.assemble(plain(targets, "green"), plain(f": {reason}", "dim")))
    return Text("\n").join(lines)


def _percent(chance: float) -> str:
    if 0 < chance < 0.001:
        return "<0.1%"
    return f"{chance:.1%}" if 0 < chance < 0.0995 else f"{chance:.0%}"
