"""The constants of play, beside those of `fallback/tuning.py`. The `tuning` setting changes any."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import Field, dataclass, fields
from typing import Any

from fallback.tuning import SearchTuning, fitted, preferred

from .game.views import TEAMMATES


@dataclass(frozen=True)
class Tuning(SearchTuning):
    """A constant that begins with `kind_` has a value for each kind in TEAMMATES."""

    # -- The teammate
    # The chance of our own other seat, where the track or the `teammate` setting promises it.
    own_promised: float = preferred(0.98, 0, 1)
    # The chance of the two-team track at Red's first turn, when nothing has named the track.
    two_team_share: float = preferred(0.5, 0, 1)
    # The share of its guesses that a kind makes for a reason that its listener cannot see.
    kind_lapse: tuple[float, ...] = preferred((0.005, 0.06, 0.1, 0.5), 1e-6, 1)
    # As a codemaster: the power to which it raises a card's pull when it chooses its targets, and
    # the chance that a card which it counts is really meant.
    kind_sharpness: tuple[float, ...] = fitted((2.5, 1.6, 1.5, 0.9), 0, 5)
    kind_reliability: tuple[float, ...] = preferred((0.999, 0.995, 0.99, 0.65), 0, 1)
    # The factor on the odds of an erratic one for each repeated clue, covered card as a clue, or
    # number above the cards left; and on a careful one for each card past a clue's second.
    odd_habit_odds: float = preferred(4.0, 0.01)
    big_number_odds: float = fitted(0.7, 0.01)
    # The log-odds of a reader by vectors for each logit by which its listener likes a clue more
    # than the fused one does; and the logits by which it usually likes any clue less.
    vectors_evidence: float = preferred(0.9)
    vectors_handicap: float = preferred(0.4)

    # -- The race. A pace is the cards that a team finds with a first clue that does not miss.
    paces: tuple[float, ...] = preferred((1.5, 1.9, 2.3, 2.8, 3.3, 3.9, 4.8, 6.5), 1, 9)
    # The share of its turns on which a team finds nothing is this over its pace to the fourth.
    blank_turns: float = preferred(1.6, 0, 5)
    # The share of those that end on the assassin, and the spread of a turn's finds, as a share.
    fatal_blanks: float = preferred(0.1, 0.01, 1)
    pace_spread: float = preferred(0.27, 0.05, 2)
    # The share of a race's stakes that goes to finishing sooner, however the race stands.
    haste: float = preferred(0.15, 0, 1)
    # Our own pace with each kind of teammate.
    kind_pace: tuple[float, ...] = preferred((3.3, 2.3, 1.9, 1.5), 1, 9)
    # The chance to win that one clue is usually worth. It prices a false link in a race or a Duet.
    clue_worth: float = preferred(0.2, 0.001, 1)

    # -- The codemaster's plan for the cards that a clue leaves
    # The factor on a stranger's logits for a clue to come. It is low, since the best of thousands
    # of clues looks better to us than to them.
    plan_sureness: float = fitted(0.9, 0.01, 5)
    # The plan's share in what a set of cards is worth. The rest goes by their count alone.
    plan_share: float = fitted(0.7, 0, 1)

    # -- Duet
    # The chance that sudden death finds an agent, unless an earlier clue still points at it.
    unclued_hit: float = preferred(0.15, 0.001, 1)
    # What each clue to spare adds to a finished side's worth of 1.
    spare_clue_worth: float = fitted(0.3, 0, 1)
    # How much worse an assassin is than running out of time, and what each agent found is worth
    # even in a lost game. A win is worth 1.
    duet_assassin_penalty: float = preferred(2.0)
    agent_worth: float = preferred(0.05, 0, 1)
    # The codemaster counts an assassin this many more times over. A stranger sees links to the
    # three assassins that the lexicon cannot, above all at the end of a long clue.
    duet_clue_caution: float = preferred(6.0)

    # -- The guesser's odds. Here a link is counted from the board's middle card.
    # Added to every pull, the middle card's being 1: a clue may have a reason that we cannot see.
    unseen_link: float = fitted(0.7, 1e-3)
    # The link that says nothing either way, and so is that of a card that we do not know.
    unknown_link: float = fitted(1.4, 0, 15)
    # The share of a clue's cards that we cannot read if we do not know the clue at all.
    unknown_clue_loss: float = preferred(0.7, 0, 1)
    # An unlimited clue is for every card with this link.
    clear_link: float = preferred(3.8, 0.01)
    # Each logit of link to a clue for "none of ours" takes this many off a card's odds.
    warning_sharpness: float = preferred(1.5, 0.01, 10)
    # A model's guess with this link to such a clue is dropped.
    warned_link: float = preferred(2.5, 0, 15)
    # The clues that a card costs if the guesser stops short of it. It often takes one to itself.
    clues_per_card_left: float = fitted(0.97)

    # -- The published guessing rules of `forecast` and `simulate`
    # The confidence needed for each further guess when a clue's number is of no use.
    open_number_confidence: float = preferred(0.8, 0, 1)
    # The confidence needed for a guess beyond the number, under `simulate`.
    bonus_confidence: float = preferred(0.6, 0, 1)
    # A clue that owes n cards may have meant one that it ranks within n plus this many places.
    leftover_places: int = preferred(2)

    # -- A model as a listener, under `panel`
    # The lexicon's share beside a model, with each kind of teammate, on words that it knows.
    kind_lexicon_say: tuple[float, ...] = preferred((0.25, 0.35, 0.6, 0.35), 0, 1)
    # The logits between one place in a model's order and the next, down to the last that tells.
    place_logits: float = preferred(1.4, 0.01, 10)
    telling_places: int = preferred(6, 1, 25)
    # How surely our own guesser follows the listeners, where a model chooses its cards.
    own_model_sureness: float = preferred(2.5, 0.01)
    # The factor on sureness for a clue that no model heard: the lexicon flatters its own choice.
    unheard_sureness: float = preferred(0.7, 0.01, 1)
    # What a model's word for or against a link adds to the log-odds that it is real.
    vouched_logits: float = preferred(2.5)
    # Added to a model's log-odds for a guess within the number, with each kind of teammate.
    kind_counted_logits: tuple[float, ...] = preferred((2.2, 0.7, 0.3, 0.0))
    # The odds that a guessing model reads carefully and not erratically, before any move.
    model_odds: float = preferred(50.0, 0, 1e6)
    # The share of a careful model's picks that the lexicon sees no reason for.
    model_lapse: float = preferred(0.25, 0, 1)
    # The lexicon misses too many links to be sure beside a model. These bound its chance that a
    # card is ours, and from below its chance that a link is real.
    lexicon_floor: float = preferred(0.1, 0.001, 0.5)
    lexicon_ceiling: float = preferred(0.98, 0.5, 0.999)
    link_floor: float = preferred(0.3, 0.001, 0.5)
    # The confidence that a model is taken to have in a card that it does not name; and, where its
    # own figures say nothing, in a card within the number and in one beyond it.
    unnamed_claim: float = preferred(0.1, 0, 1)
    plain_claim: float = preferred(0.8, 0, 1)
    spare_claim: float = preferred(0.3, 0, 1)
    # Its figures say nothing if it is this sure of more cards than the clues account for.
    boastful_claim: float = preferred(0.9, 0, 1)
    # The clues asked of each model and of the lexicon, and the requests to listeners in one move.
    panel_ideas: int = preferred(4, 1)
    panel_lexicon_ideas: int = preferred(3, 1)
    panel_hearings: int = preferred(6, 1)

    @classmethod
    def changed(cls, changes: Mapping[str, Any]) -> Tuning:
        """The defaults with these changes, as numbers or text. A ValueError says what is needed."""
        for name in changes:
            if name in RETIRED:
                raise ValueError(f"a constant in use: {name} is retired, for {RETIRED[name]}")
            if name not in CONSTANTS:
                raise ValueError(f"constants that the tuning.py files list, which {name} is not")
        return cls(**{name: _read(CONSTANTS[name], value) for name, value in changes.items()})

    def changes(self) -> dict[str, Any]:
        """What differs from the defaults."""
        values = {name: getattr(self, name) for name in CONSTANTS}
        return {name: value for name, value in values.items() if value != CONSTANTS[name].default}


CONSTANTS = {constant.name: constant for constant in fields(Tuning)}
TUNED = Tuning()

_REPLACING = {
    "like_us and the teammate setting": "codemaster_shares doubt_shift",
    "erratic_sureness": "doubt_blur",
    "noted_link": "ties_alone",
    "false_link_cost": "doubt_link sparse_leeway sparse_cards last_clue_doubt",
    "plan_share": "hard_card_share",
    "plan_sureness": "plan_sharpness",
    "paces, kind_pace and blank_turns": "miss_without_choice assassin_share opponent_share",
    "unclued_hit": "sudden_death_hit pointed_hit still_pointing",
    "duet_clue_caution": "plan_assassin_penalty last_clue_assassin_penalty duet_assassin_share",
    "kind_sharpness": "codemaster_sharpness",
    "kind_reliability": "codemaster_reliability",
    "model_odds": "own_way_hit_odds own_way_miss_odds poor_reply_odds",
    "kind_lexicon_say": "lexicon_say lexicon_support lexicon_power like_a_model "
    "sure_confidence model_leeway",
    "kind_counted_logits": "counted_card_logits",
    "place_logits": "next_place",
    "unheard_sureness": "unheard_doubt",
}
RETIRED = {name: new for new, names in _REPLACING.items() for name in names.split()}


def _read(constant: Field[Any], value: Any) -> Any:
    if not isinstance(constant.default, tuple):
        return _number(constant, value)
    values = value if isinstance(value, (list, tuple)) and value else str(value).split("+")
    if constant.name.startswith("kind_") and len(values) != len(TEAMMATES):
        raise ValueError(f"a number for each of {', '.join(TEAMMATES)} in {constant.name}")
    return tuple(_number(constant, item) for item in values)


def _number(constant: Field[Any], value: Any) -> float:
    whole, (least, most) = isinstance(constant.default, int), constant.metadata["range"]
    try:
        number = int(str(value)) if whole else float(str(value))
    except ValueError:
        number = math.nan
    if not least <= number <= most:
        kind = "whole number" if whole else "number"
        raise ValueError(f"a {kind} from {least:g} to {most:g} for {constant.name}")
    return number
