"""Would a teammate who plays from the lexicon be guessing blindly at a person's clue?"""

from __future__ import annotations

from fallback import listen
from fallback.lexicon import Lexicon

from ..game.views import ClueView

# A clue that points somewhere at least doubles the odds of a card picked at random.
_LEAST_GAIN = 2


def blind_guess_warning(
    clue: str, view: ClueView, lexicon: Lexicon, *, none_of_ours: bool = False
) -> str:
    """Why the person should think again, or nothing.

    It reads only the person's own view, so in Duet it tells nothing of the partner's key. It names
    no card, so it can be shown while the key is hidden.
    """
    name = clue.strip().upper()
    if not lexicon.knows(clue):
        return f"Your partner does not know {name}, and could only guess at it."
    if none_of_ours or _points_at_own_cards(listen(clue, view.key, lexicon=lexicon), view):
        return ""
    return f"Your partner sees no clear link from {name} to your cards, and could only guess."


def _points_at_own_cards(chances: dict[str, float], view: ClueView) -> bool:
    """An own card comes first, and a hit is likelier than a miss, by more than luck would give."""
    own = view.cards("own")
    hit = sum(chances[card] for card in own)
    odds_by_luck = len(own) / max(len(chances) - len(own), 1)
    return next(iter(chances)) in own and hit >= (1 - hit) * max(1, _LEAST_GAIN * odds_by_luck)
