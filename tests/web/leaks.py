"""What a response gives away. It looks at every value, whatever field holds it."""

KINDS = {"Red", "Blue", "Civilian", "Agent", "Bystander", "Assassin"}
PRIVATE_FIELDS = {"targets", "attempts", "reasoning", "forecast", "rankings", "fallback"}


def secrets_in(value, own_key=None):
    """Each key card but `own_key`, and each field of a codemaster's trace."""
    if isinstance(value, dict):
        inner = [found for item in value.values() for found in secrets_in(item, own_key)]
        return [*(PRIVATE_FIELDS & value.keys()), *inner]
    if not isinstance(value, list):
        return []
    if len(value) > 1 and all(isinstance(item, str) and item in KINDS for item in value):
        return [] if own_key and value == list(own_key) else [value]
    return [found for item in value for found in secrets_in(item, own_key)]
