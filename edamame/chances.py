"""The one scale on which a chance is shown to a person. The page's `percent` mirrors it."""


def percent(chance: float) -> str:
    """No estimate here is good to a fraction of a percent, or certain, so none is shown so."""
    if chance < 0.01:
        return "under 1%"
    return "over 99%" if chance > 0.99 else f"{int(chance * 100 + 0.5)}%"
