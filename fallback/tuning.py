"""Every tuned constant, with what it means. The `tuning` setting changes any of them by name."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields
from typing import Any

# The kinds of codemaster that a guesser tells apart. A twin reads words just as the lexicon does.
CODEMASTERS = ("erratic", "ordinary", "careful", "twin")


def _tuned(default: Any, least: float = 0, most: float = 100) -> Any:
    return field(default=default, metadata={"range": (least, most)})


@dataclass(frozen=True)
class Tuning:
    """A logit is the logarithm of odds. Doubt, from 0 to 1, is how badly our clues were read."""

    # -- How a partner reads a clue
    # The chance that they read it as all the lexicon's sources do together, and not as one does.
    like_us: float = _tuned(0.65, 0, 1)
    # Among the rest, the weight of a source that holds only direct ties, the others' being 1.
    ties_alone: float = _tuned(0.5, 0.001)
    # The listener's reading is vague because partners differ. Any one of them is this much surer.
    decisiveness: float = _tuned(1.5, 0.01)
    # The share of that sureness which full doubt takes away.
    doubt_blur: float = _tuned(0.3, 0, 1)
    # The share of `like_us` that full doubt takes away.
    doubt_shift: float = _tuned(0.7, 0, 1)

    # -- The search for a clue
    # A number counts only cards with a link of this many logits. A weaker one might come up by
    # luck, or for a copy of our listener, but a stranger would look for it in vain.
    least_link: float = _tuned(3.9, -100)
    # What full doubt adds to that.
    doubt_link: float = _tuned(0.8)
    # What is taken off it when the best clue is for one card although this many are left. Names
    # have fewer clear links than nouns do, and a board of them would be played card by card.
    sparse_leeway: float = _tuned(0.7)
    sparse_cards: int = _tuned(4, 2)
    # A card that the lexicon does not know could mean anything, so it counts as this many logits
    # likelier than the board's average card, whatever the clue.
    unknown_assassin: float = _tuned(3.0)
    unknown_card: float = _tuned(1.0)
    # Finding the hardest card rather than the easiest is worth this share of one more card.
    hard_card_share: float = _tuned(0.6)

    # -- What a turn is worth when playing alone, in clues
    # Above a game's mean, since the cards that a clue leaves behind are the hard ones.
    clues_per_card: float = _tuned(0.85)
    # The same for a card that the guesser stops short of, which often takes a clue to itself.
    clues_per_card_left: float = _tuned(0.97)
    # A miss is free by the single-team score, but it leaves the partner with a false lead.
    neutral_cost: float = _tuned(0.05)
    opponent_cost: float = _tuned(0.15)
    # The share of the two-team stakes in Red's first clue, when nothing has named the track.
    two_team_share: float = _tuned(0.5, 0, 1)

    # -- The ordinary team from which the chances to win a race or a Duet are worked out
    # For 1, 2, ... cards: its chance to miss the last of them, when those are all the cards left.
    miss_without_choice: tuple[float, ...] = _tuned((0.03, 0.7, 0.85, 0.9, 0.95), 0, 1)
    # The shares of its misses that are the assassin, and the opponent's cards.
    assassin_share: float = _tuned(0.06, 0, 1)
    opponent_share: float = _tuned(0.42, 0, 1)
    # Its chance to hit with each guess in sudden death.
    sudden_death_hit: float = _tuned(0.4, 0, 1)
    # It is gloomy on purpose, so that Duet's guesser keeps up with the timer. That would also make
    # an assassin look cheap, so one costs this much more than the chance that it throws away.
    duet_assassin_penalty: float = _tuned(1.0)

    # -- The Duet codemaster's plan for the clues that it has left
    # The factor on the listener's logits for a clue to come. It is low, since the best of
    # thousands of clues looks better to us than to a stranger.
    plan_sharpness: float = _tuned(0.8, 0.01, 5)
    # The share of misses that are an assassin.
    duet_assassin_share: float = _tuned(0.15, 0, 1)
    # The chance that the partner finds an agent with no further clue: one that has had none, and
    # one that an earlier clue still points at.
    unclued_hit: float = _tuned(0.15, 0.001, 1)
    pointed_hit: float = _tuned(0.85, 0.001, 1)
    # What each clue to spare adds to a finished side's worth of 1.
    spare_clue_worth: float = _tuned(0.3, 0, 1)
    # An assassin costs this many times the chance that it throws away, on top of that chance.
    plan_assassin_penalty: float = _tuned(0.7)
    last_clue_assassin_penalty: float = _tuned(0.5)
    # The doubt added for a side's last clue, whose weak links a stranger may not see.
    last_clue_doubt: float = _tuned(0.5, 0, 1)

    # -- The guesser's odds. A link is how many logits above the middle card a clue puts a card.
    # For each kind in CODEMASTERS: its chance before the first clue; the power to which it raises
    # a card's pull when it chooses targets; and the chance that a card it counts is really meant.
    codemaster_shares: tuple[float, ...] = _tuned((0.06, 0.16, 0.73, 0.05), 0, 1)
    codemaster_sharpness: tuple[float, ...] = _tuned((0.8, 0.9, 2.0, 3.5), 0, 5)
    codemaster_reliability: tuple[float, ...] = _tuned((0.5, 0.98, 0.995, 0.995), 0, 1)
    # The factor on the odds of an erratic one for each repeated clue, covered card as a clue, or
    # number above the cards left.
    odd_habit_odds: float = _tuned(4.0, 0.01)
    # The factor on the odds of a careful one for each card past the second in a clue's number.
    big_number_odds: float = _tuned(0.7, 0.01)
    # Added to every pull, the middle card's being 1: a clue may have a reason that we cannot see.
    unseen_link: float = _tuned(0.3, 1e-3)
    # The link that says nothing either way, and so is that of a card that we do not know.
    unknown_link: float = _tuned(1.4, 0, 15)
    # The share of a clue's cards that we cannot read if we do not know the clue at all.
    unknown_clue_loss: float = _tuned(0.7, 0, 1)
    # The familiarity from which a word counts as fully known.
    full_familiarity: float = _tuned(0.6, 0.01, 1)
    # An unlimited clue is for every card with this link.
    clear_link: float = _tuned(3.8, 0.01)
    # Each logit of link to a clue for "none of ours" takes this many off a card's odds.
    warning_sharpness: float = _tuned(1.5, 0.01, 10)
    # A model's guess with this link to such a clue is dropped.
    warned_link: float = _tuned(2.5, 0, 15)

    # -- When to guess on, and what an earlier clue still points at
    # The confidence needed for each further guess when a clue's number is of no use.
    open_number_confidence: float = _tuned(0.8, 0, 1)
    # The confidence needed for a guess beyond the number, under `simulate`.
    bonus_confidence: float = _tuned(0.6, 0, 1)
    # A clue that owes n cards may have meant one that it ranks within n plus this many places.
    leftover_places: int = _tuned(2)
    # Before Duet's last clue, an agent counts as clued if an earlier clue gives it this chance.
    still_pointing: float = _tuned(0.5, 0, 1)

    # -- A model's guesses beside the lexicon's, under `panel`
    # The odds that the model is strong, before any move. It is trusted while they are 1 or more.
    model_odds: float = _tuned(6.0, 0, 1e6)
    # The factors on them for a guess against the lexicon that hit, for one that missed, and for a
    # reply that overlooks an obvious card or is sure of more cards than the clues account for.
    own_way_hit_odds: float = _tuned(2.0, 0.01)
    own_way_miss_odds: float = _tuned(0.2, 0.01)
    poor_reply_odds: float = _tuned(0.1, 0.01)
    # The lexicon's share in a card's odds beside a model with no trust; and the least that it
    # keeps when it speaks for a card.
    lexicon_say: float = _tuned(0.9, 0, 1)
    lexicon_support: float = _tuned(0.5, 0, 1)
    # A trusted model's card is always played at this confidence, and never comes after a card
    # whose confidence is lower by more than the leeway.
    sure_confidence: float = _tuned(0.95, 0, 1)
    model_leeway: float = _tuned(0.3, 0, 1)
    # Added to a trusted model's odds for a card within the number, which it would play alone.
    counted_card_logits: float = _tuned(0.7)

    # -- Models beside the lexicon, for `panel`'s codemaster
    # A model gives an order and no odds. Each place counts this much of the one before it, down
    # to the place past which an order says little.
    next_place: float = _tuned(0.3, 0.001, 1)
    telling_places: int = _tuned(6, 1, 25)
    # Model and lexicon know much the same things, so the lexicon's chances get this power.
    lexicon_power: float = _tuned(0.5, 0, 5)
    # The chance that the partner follows the model listeners at all.
    like_a_model: float = _tuned(0.9, 0, 1)
    # The clues asked of each model and of the lexicon, and the requests to listeners in one move.
    panel_ideas: int = _tuned(4, 1)
    panel_lexicon_ideas: int = _tuned(2, 1)
    panel_hearings: int = _tuned(6, 1)
    # The doubt added for a clue that no model heard: the lexicon rates its own choice too kindly.
    unheard_doubt: float = _tuned(0.6, 0, 1)

    @classmethod
    def changed(cls, changes: Mapping[str, Any]) -> Tuning:
        """The defaults with these changes, as numbers or text. A ValueError says what is needed."""
        if unknown := [name for name in changes if name not in CONSTANTS]:
            raise ValueError(f"constants that fallback/tuning.py lists, which {unknown[0]} is not")
        return cls(**{name: _read(CONSTANTS[name], value) for name, value in changes.items()})

    def changes(self) -> dict[str, Any]:
        """What differs from the defaults."""
        values = {name: getattr(self, name) for name in CONSTANTS}
        return {name: value for name, value in values.items() if value != CONSTANTS[name].default}


CONSTANTS = {constant.name: constant for constant in fields(Tuning)}
TUNED = Tuning()


def _read(constant: Field[Any], value: Any) -> Any:
    if not isinstance(constant.default, tuple):
        return _number(constant, value)
    values = value if isinstance(value, (list, tuple)) and value else str(value).split("+")
    if constant.name.startswith("codemaster_") and len(values) != len(CODEMASTERS):
        raise ValueError(f"a number for each of {', '.join(CODEMASTERS)} in {constant.name}")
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
