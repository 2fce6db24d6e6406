"""English spelling rules: what a word may have been made from, judged by its letters alone."""

from __future__ import annotations

import re
from collections.abc import Iterator

# Each ending, with the parts of speech that take it: noun, verb, adjective.
INFLECTIONS = {"s": "nv", "es": "nv", "ed": "v", "ing": "v", "er": "a", "est": "a"}
# Endings that make a new word from almost any word.
PRODUCTIVE = ("er", "ers", "y", "ly", "ish", "ful", "less", "ness", "like", "able", "ed", "ing")
_SUFFIXES = """
    age al an ance ant ar ard ary ate ation ative atic cy dom ee eer en ence ent ern ery ese esque
    ess et ette hood ial ian ible ic ical ice ie ier ify ile ine ion ior iour ious ise ism ist
    istic ite ition ity ive ize kin let ling ment n oid or ory ous ry ship some ster th tion ty
    ual ure ward wards wise ally ization ification
"""
SUFFIXES = tuple(dict.fromkeys((*PRODUCTIVE, *_SUFFIXES.split())))
_PREFIXES = """
    un re non mis dis pre anti de in im il ir en em be co ex sub semi mid bi tri uni inter multi
    mega micro mini ultra hyper cyber auto tele trans fore a
"""
PREFIXES = tuple(_PREFIXES.split())

# Endings that replace another: (in the derived word, in its base).
_SWAPS = (
    ("ves", "f"), ("ves", "fe"), ("ying", "ie"), ("men", "man"), ("cy", "te"), ("cy", "t"),
    ("ce", "t"), ("tist", "ce"), ("tific", "ce"), ("sion", "de"), ("sion", "d"), ("ssion", "t"),
    ("sive", "de"), ("bility", "ble"), ("ly", "le"), ("ular", "le"), ("ress", "er"),
    ("ress", "or"), ("ry", "er"), ("ral", "er"), ("rous", "er"), ("tial", "ce"), ("ption", "be"),
    ("ction", "ce"), ("cation", "y"), ("tic", "sis"),
)  # fmt: skip
# British and other spellings: (pattern, the American one).
_RESPELLINGS = tuple(
    (re.compile(pattern), american)
    for pattern, american in (
        (r"(?<=..[tbg])re(?=s?$)", "er"), (r"(?<=..)our", "or"), (r"(?<=...)ence", "ense"),
        (r"(?<=...[iy])s(?=e|ing|ation)", "z"), (r"(?<=...)ogue", "og"), (r"[ao]e(?=..)", "e"),
        (r"(?<=...)ll(?=[eio])", "l"), (r"(?<=...)mme", "m"),
    )
)  # fmt: skip
_SHORT_SYLLABLE = re.compile(r"(?:qu|[^aeiou])*[aeiou][^aeiouwxy]")
_VOWELS = "aeiouy"


def stems(word: str, suffix: str) -> Iterator[str]:
    """The spellings that give `word` when `suffix` is added: hoping is hope, hopping is hop."""
    stem = word[: -len(suffix)]
    if not word.endswith(suffix) or len(stem) < 2:
        return
    if suffix == "s" and stem.endswith("s"):
        return
    if stem.endswith("i") and suffix != "s":
        yield stem[:-1] + "y"
    if suffix == "es":
        if stem.endswith(("s", "x", "z", "ch", "sh", "o")):
            yield stem
    elif suffix[0] not in _VOWELS:
        yield stem
    else:
        yield stem + "e"
        if not _SHORT_SYLLABLE.fullmatch(stem):
            yield stem
        if stem[-1] == stem[-2] or stem.endswith("ck"):
            yield stem[:-1]


def derivations(word: str) -> Iterator[tuple[str, str]]:
    """Each (base, ending) that `word` may be derived from. Most bases are not words."""
    for suffix in SUFFIXES:
        for stem in stems(word, suffix):
            yield stem, suffix
            if suffix[0] in "aio" and len(stem) > 3 and word.startswith(stem):
                # A Latin ending pushes out the base's own: pianist, Italian, bacterial.
                yield from ((stem + end, suffix) for end in ("a", "o", "y", "ia", "us", "um"))
    for ending, original in _SWAPS:
        if word.endswith(ending) and len(word) - len(ending) > 1:
            yield word[: -len(ending)] + original, ending


def inflections(word: str) -> Iterator[tuple[str, str]]:
    """Each (base, ending) that `word` may be a regular inflection of."""
    return ((stem, suffix) for suffix in INFLECTIONS for stem in stems(word, suffix))


def unprefixed(word: str) -> Iterator[tuple[str, str]]:
    """Each (base, prefix) that `word` may be made of."""
    return ((word[len(p) :], p) for p in PREFIXES if word.startswith(p) and len(word) - len(p) > 2)


def respellings(word: str) -> set[str]:
    """What `word` would be in American spelling, if it is a British one."""
    return {pattern.sub(american, word) for pattern, american in _RESPELLINGS} - {word}


def splits(word: str) -> Iterator[tuple[str, str]]:
    """Each way to cut `word` into two parts of three letters or more."""
    return ((word[:cut], word[cut:]) for cut in range(3, len(word) - 2))
