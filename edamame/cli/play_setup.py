"""From the flags of `edamame play` to a game played, told and saved."""

from __future__ import annotations

import random
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

from fallback.errors import InputError, LexiconError
from fallback.legality import RULES

from ..agents.custom import lexicon_of, require_usable
from ..agents.policies import OFFERED, POLICIES, policy_for
from ..engine.judge import Judge
from ..engine.match import Match
from ..engine.players import Edamame, Player, job_of, seat_people, side_of
from ..engine.record import Record
from ..engine.wording import barely_known_cards
from ..game.base import Game
from ..game.classic import ClassicGame
from ..game.duet import DuetGame, DuetRules
from ..game.pool import normal_seed
from ..settings import Settings, load_settings
from ..testing.server import is_stand_in
from ..warn import warn
from .narrator import Narrator
from .options import choice, forfeit_rule, open_cache
from .play_loop import TerminalGame
from .saving import SaveFile, unfinished_game
from .terminal import console, say
from .word_file import read_pool

_SEAT_NAMES = {
    "codemaster": "Red codemaster",
    "guesser": "Red guesser",
    "blue-codemaster": "Blue codemaster",
    "blue-guesser": "Blue guesser",
}
_NUMBERS = ' The number 0 warns "none of ours", and "unlimited" lifts the cap on guesses.'
_DUET_FLAGS = ("tokens", "no_cap", "ban_covered")
_OPEN_ON_RESUMING = ("policy", "demo", "save", "resume", "cache", "cache_only")


class Flags(SimpleNamespace):
    """The parameters of `play`, by name."""

    def refuse(self, names: Iterable[str], why: str) -> None:
        for name in names:
            if getattr(self, name) is not None and getattr(self, name) is not False:
                raise InputError(f"--{name.replace('_', '-')} {why}.")

    def choice(self, name: str, choices: Iterable[str]) -> str | None:
        given = getattr(self, name)
        return None if given is None else choice(f"--{name}", given, tuple(choices))


def play_game(flags: Flags) -> None:
    saved = None
    if flags.resume is not None:
        settled = (name for name in vars(flags) if name not in _OPEN_ON_RESUMING)
        flags.refuse(settled, "cannot go with --resume: the saved game settles it")
        saved = unfinished_game(Path(flags.resume))
        flags.rules = saved.rules
    target = flags.resume if flags.save is None else flags.save
    file = None if target is None else SaveFile(Path(target), resumed=saved)
    if flags.demo:
        flags.refuse(["cache", "cache_only"], "cannot go with --demo, whose replies are free")
    cache = open_cache(flags.cache, flags.cache_only)

    with _settings(flags) as settings:
        settings = cache.with_a_model(settings) if cache else settings
        if saved and not flags.demo and not flags.policy:
            settings = _with_saved_policies(settings, saved)
        warnings: list[str] = []
        ours = Edamame(settings, "stand-in" if flags.demo else Edamame.name, warn=warnings.append)
        missing: list[str] = []
        if cache:
            from ..llm.cache.replaying import GameCache

            replies = GameCache(cache, warnings.append)
            ours, missing = replace(ours, open_session=replies), replies.missing
        if saved:
            match = Match.restore(saved, _seat(saved.start, saved.people, ours))
        else:
            match = _start(flags, ours)
        require_usable(settings, duet=match.game.cooperative)
        notices = [_notice(settings, match, demo=flags.demo), _weak_cards(settings, match.game)]
        _play(match, file, warnings, missing, "\n".join(notices))


def _with_saved_policies(settings: Settings, saved: Record) -> Settings:
    # A browser game whose AI was changed names each policy in turn, and the last one plays on.
    policies = {job_of(s): at.policy.split()[-1] for s, at in saved.seats.items() if at.policy}
    guesser = policies.get("guesser")
    return replace(settings, policy=policies.get("codemaster", guesser), guesser_policy=guesser)


def _weak_cards(settings: Settings, game: Game) -> str:
    try:
        return barely_known_cards(game.visible, lexicon_of(settings))
    except LexiconError as error:
        if settings.lexicon:
            raise  # here a bad setting is an error, not a fallback
        return str(error)


def _play(
    match: Match, file: SaveFile | None, warnings: list[str], missing: list[str], notice: str
) -> None:
    seats = match.record.people
    narrator = Narrator(console(), match.record, seats)

    def after_move(record: Record) -> None:
        if missing:
            raise InputError(
                f"The cache lacks {missing[0]}, for the {record.moves[-1].seat}'s next move."
                " Without --cache-only, it is sent."
            )
        if file:
            file.keep(record)
        narrator.catch_up(record)
        # A warning may quote a gate, and so the key. A player hears of it after the game.
        if not seats or record.over:
            for warning in dict.fromkeys(warnings):
                warn(warning)
            warnings.clear()

    if file:
        file.keep(match.record)
    narrator.introduce(match.record)
    for line in notice.splitlines():
        narrator.say(line, "yellow")
    if seats:
        narrator.say(_briefing(seats[0], match.game))
    else:
        narrator.show_board()
    try:
        TerminalGame(match, narrator, after_move).play()
    except EOFError:
        pass
    finally:
        if not isinstance(sys.exc_info()[1], (OSError, InputError)):
            narrator.conclude(match.record)
            if file:
                say(file.farewell(match.record))
    if match.record.disqualifications:
        sys.exit(1)


@contextmanager
def _settings(flags: Flags) -> Iterator[Settings]:
    rules = flags.choice("rules", RULES)
    if not flags.demo:
        yield load_settings({"policy": flags.policy, "rules": rules})
        return
    from .demo import demo_settings

    policy = flags.choice("policy", [name for name in OFFERED if POLICIES[name].uses_models])
    with demo_settings(policy, rules or "strict") as settings:
        yield settings


def _start(flags: Flags, ours: Edamame) -> Match:
    drawn = "demo" if flags.demo else random.SystemRandom().randrange(100_000)
    seed = normal_seed(drawn if flags.seed is None else flags.seed)
    pool = read_pool(flags.words, flags.words_column)
    game: Game
    if flags.choice("game", ("classic", "duet")) == "duet":
        flags.refuse(["track"], "is for the classic game, not Duet")
        tokens = DuetRules.tokens if flags.tokens is None else flags.tokens
        game = DuetGame.deal(
            seed, pool, rules=DuetRules(tokens, not flags.no_cap, flags.ban_covered)
        )
        side = flags.choice("seat", "AB")
        taken = [seat for seat in game.seats if side_of(seat) == side]
    else:
        flags.refuse(_DUET_FLAGS, "is for Duet; add --game duet")
        name = flags.choice("seat", _SEAT_NAMES)
        taken = [_SEAT_NAMES[name]] if name else []
        blue = any(side_of(seat) == "Blue" for seat in taken)
        usual = "two-team" if blue else ours.settings.track
        track = flags.choice("track", ("single-team", "two-team")) or usual
        if blue and track != "two-team":
            raise InputError("Blue plays on the two-team track only.")
        game = ClassicGame.deal(seed, pool, single_team=track != "two-team")
    limit = flags.time_limit
    if limit is None and not taken:
        limit = Judge.time_limit
    judge = Judge(limit, ours.settings.rules, forfeit_rule=forfeit_rule(flags.forfeit))
    return Match(game, _seat(game, taken, ours), seed=seed, judge=judge)


def _seat(game: Game, taken: Collection[str], ours: Edamame) -> dict[str, Player]:
    if ours.settings.track not in ("auto", game.mode):  # a flag or a saved game overruled it
        ours = replace(ours, settings=replace(ours.settings, track="auto"))
    return seat_people(game, taken, ours)


def _notice(settings: Settings, match: Match, *, demo: bool) -> str:
    policy = policy_for(settings, duet=match.game.cooperative)
    if demo:
        script = " By script, the primary slips in turns 2 and 3, and hangs in turn 4."
        return (
            f"Demo of the {policy.name} policy. The models are a STAND-IN on this computer, not a"
            " language model; the race, the gate and the judge are real."
            + (script if policy.task == "clue" else "")
        )
    guesser = policy_for(settings.for_guesser(), duet=match.game.cooperative)
    uses_models = policy.uses_models or guesser.uses_models
    if settings.policy is None and not uses_models:
        return (
            "No API key is set, so the offline policy plays, from the bundled lexicon.\n"
            "To see models race through the gate, with no key: edamame play --demo"
        )
    if not uses_models:
        return f"The {policy.name} policy plays, from the lexicon."
    if not settings.has_model:
        name = (policy if policy.uses_models else guesser).name
        return f"No API key is set, so {name} has no model: every move is its offline fallback."
    models = f"primary {settings.primary_model}, backup {settings.backup_model}"
    if is_stand_in(settings.server("primary").url):
        models += ", played by the stand-in, which is no language model"
    gate = settings.gate if policy.gate_arguments else None
    yours = " and ".join(name for name, on in (("gate", gate), ("prompts", settings.prompts)) if on)
    plays = "plays" if guesser is policy else f"gives the clues and {guesser.name} guesses"
    return f"The {policy.name} policy {plays}{f' with your {yours}' if yours else ''}: {models}."


def _briefing(seat: str, game: Game) -> str:
    if game.cooperative:
        return (
            f"You are player {side_of(seat)}. Give clues for the agents on your side of the key."
            " Your guesses are judged on your partner's side, which you cannot see." + _NUMBERS
        )
    if seat.endswith("codemaster"):
        return (
            f"You are the {seat}. Give one word, and how many of your cards it points to.{_NUMBERS}"
        )
    return f"You are the {seat}. A clue for n allows n + 1 guesses; a miss ends the turn."
