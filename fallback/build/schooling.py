"""The bundled lexicon's last step: rate its words, teach it the notes, and widen its clue list."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from ..legality import check_clue
from ..lexicon.columns import Columns, Pairs, add_links, by_row, clear_links, measure_hubness
from ..lexicon.evidence import Indexes
from ..lexicon.store import Arrays, pack_text, unpack_text
from ..lexicon.teaching import LOOSE, teach
from ..lexicon.vocabulary import Vocabulary, stems
from ..notes import Note, parse_notes
from .bundled_notes import bundled_notes, mentions, one_word_names
from .forms.sources import read_scowl
from .wordlist import commonness, never_clues

# Familiarity before the notes. The public models know a word from the dictionary fairly well, but
# often know nothing of a name except its sound.
_A_CLUE, _IN_DICTIONARY, _RARE_IN_DICTIONARY, _COMMON, _MERELY_MET = 0.9, 0.7, 0.55, 0.6, 0.4
_RARE_BELOW, _COMMON_FROM = 2.5, 3.7
# A word joins the clue list if this many notes list it, and it is this common (Zipf scale).
_NOTES_FOR_A_WORD, _NOTES_FOR_A_NAME = 3, 5
_NOTES_FOR_AN_INFLECTION = 12  # such as WINGS or FISHING, which people give as clues
_LEAST_COMMON_CLUE = 2.4
# A commoner word says too little, and a commoner name is shared by too many people.
_COMMONEST_WORD, _COMMONEST_NAME, _COMMONEST_OLD_NAME = 5.3, 4.4, 3.2
_DICTIONARY_SIZE = 50
_LOOSEST = 0.6


def schooled(
    header: Mapping[str, Any], base: Arrays, scowl: Path
) -> tuple[dict[str, Any], Columns]:
    notes = bundled_notes()
    taught, arrays = teach(header, {**base, "familiarity": _familiarity(base)}, notes)
    words = unpack_text(arrays["words"]).split("\n")
    first_new = len(base["commonness"])
    arrays["commonness"][first_new:] = [commonness(word) for word in words[first_new:]]
    plain, old_names = (
        {word for word, size in read_scowl(scowl, kind).items() if size <= _DICTIONARY_SIZE}
        for kind in ("words", "upper")
    )
    loose = loose_links()
    taught = _with_loose_links(taught, arrays, loose)
    clues = _new_clues(words, len(base["is_name"]), [*notes, *loose], plain, old_names)
    _add_clues(taught, arrays, clues, [words[row] not in plain for row in clues])
    return taught, arrays


def loose_links() -> list[Note]:
    """Written as notes are. The words after the bar are the loosest."""
    paths = sorted(Path(__file__).with_name("loose_links").glob("*.txt"))
    return [note for path in paths for note in parse_notes(path.read_text("utf-8"), path.name)]


def _with_loose_links(
    header: Mapping[str, Any], arrays: Columns, notes: Sequence[Note]
) -> dict[str, Any]:
    """They say that a link is real, not that it is close, so they move no word's vectors."""
    rows = cache(Vocabulary(arrays).own_rows)
    strengths: dict[tuple[int, int], float] = {}
    for note in notes:
        for words, strength in ((note.clue_for, _LOOSEST), (note.associations, 1.0)):
            for pair in product(rows(note.names[0]), (row for word in words for row in rows(word))):
                for way in (pair, pair[::-1]) if pair[0] != pair[1] else ():
                    strengths[way] = max(strength, strengths.get(way, 0.0))
    first, second = np.array(list(strengths), np.intp).T
    pairs = Pairs(first, second, np.array(list(strengths.values()), np.float32))
    add_links(arrays, len(header["links"]), pairs)
    return {**header, "links": [*header["links"], LOOSE]}


def _familiarity(arrays: Arrays) -> Any:
    zipf, in_dictionary = arrays["commonness"], arrays["wordnet.present"]
    cases = {
        _A_CLUE: np.arange(len(zipf)) < len(arrays["is_name"]),
        _IN_DICTIONARY: in_dictionary & (zipf >= _RARE_BELOW),
        _COMMON: zipf >= _COMMON_FROM,
        _RARE_IN_DICTIONARY: in_dictionary,
    }
    return np.select(list(cases.values()), list(cases), _MERELY_MET).astype(np.float16)


def _new_clues(
    words: list[str], listed: int, notes: list[Note], plain: set[str], old_names: set[str]
) -> Indexes:
    """Words that many notes list, such as the names of franchises, and that are surely legal."""
    listings = mentions(notes)
    described, blocked = one_word_names(notes) | plain, never_clues()
    old = set(words[:listed])

    def suits(word: str) -> bool:
        inflects = word in plain and not old.isdisjoint(stems(word))
        most = _COMMONEST_OLD_NAME if word in old_names else _COMMONEST_NAME
        most = _COMMONEST_WORD if word in plain else most
        return (
            listings[word] >= (_NOTES_FOR_A_WORD if word in plain else _NOTES_FOR_A_NAME)
            and word in described
            and len(word) > 2
            and _LEAST_COMMON_CLUE <= commonness(word) < most
            and (not inflects or listings[word] >= _NOTES_FOR_AN_INFLECTION)
            and blocked.isdisjoint((word, *stems(word)))
            and check_clue(word, ()).legal
        )

    return np.array([row for row in range(listed, len(words)) if suits(words[row])], np.intp)


def _add_clues(
    header: Mapping[str, Any], arrays: Columns, clues: Indexes, is_name: Sequence[bool]
) -> None:
    """Move these rows to the end of the clue list, which is the first rows."""
    words = unpack_text(arrays["words"]).split("\n")
    listed = len(arrays["is_name"])
    order = np.r_[:listed, clues, np.setdiff1d(np.arange(listed, len(words)), clues)]
    new_row = np.argsort(order)

    starts: Indexes = arrays["links.starts"].astype(np.intp)
    cards = np.repeat(np.arange(len(words)), starts[1:] - starts[:-1])
    ends, codes = arrays["links.clues"], arrays["links.codes"]
    arrays["words"] = pack_text("\n".join(words[row] for row in order))
    arrays["is_name"] = np.r_[arrays["is_name"], is_name].astype(bool)
    arrays["rare_rows"] = new_row[arrays["rare_rows"]].astype(arrays["rare_rows"].dtype)
    arrays.update({name: arrays[name][order] for name in by_row(header["tables"])})
    clear_links(arrays)
    for kind in range(len(header["links"])):
        once = (codes >> 4 == kind) & (ends < cards)
        first, second = new_row[cards[once]], new_row[ends[once]]
        strength = np.tile((codes[once] & 15) / 15, 2).astype(np.float32)
        add_links(arrays, kind, Pairs(np.r_[first, second], np.r_[second, first], strength))
    for table in header["tables"]:
        measure_hubness(arrays, table, np.arange(len(words)))
