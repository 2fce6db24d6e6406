"""Choosing a clue on a full board, beside the bare matrix product, and at ten times the clues."""

import os
import subprocess
import sys
import time
from statistics import median

import numpy as np

from edamame.agents import CodemasterAgent
from edamame.game.classic import ClassicGame
from edamame.settings import Settings
from fallback.lexicon import BUNDLED, Lexicon
from fallback.lexicon.store import pack_text, read_store, unpack_text

BOARDS = 40


def with_clues_repeated(times):
    """The bundled lexicon with more rows in its clue list, and as many more links to them."""
    header, arrays = read_store(BUNDLED)
    arrays, clues = dict(arrays), len(arrays["is_name"])
    words = unpack_text(arrays["words"]).split("\n")
    rows = np.r_[np.tile(np.arange(clues), times), clues : len(words)]
    added = clues * (times - 1)
    arrays["words"] = pack_text("\n".join(words[row] for row in rows))
    arrays["is_name"] = np.tile(arrays["is_name"], times)
    for name in [n for n in arrays if len(arrays[n]) == len(words) and n != "is_name"]:
        arrays[name] = arrays[name][rows]
    arrays["rare_rows"] = arrays["rare_rows"].astype(np.intp) + added

    # A word is looked up at its last row, so only the last copy needs links of its own.
    ends = arrays["links.clues"].astype(np.int32)
    copies = np.where(ends < clues, times, 1)
    firsts = np.append(0, copies.cumsum())
    copy = np.arange(firsts[-1]) - np.repeat(firsts[:-1], copies)
    arrays["links.clues"] = np.repeat(ends + added, copies) - copy * clues
    arrays["links.codes"] = np.repeat(arrays["links.codes"], copies)
    arrays["links.starts"] = np.append(np.zeros(added, int), firsts[arrays["links.starts"]])
    return Lexicon(header, arrays)


def timed(action):
    """In CPU seconds of this thread, which a busy machine changes little."""
    start = time.thread_time()
    action()
    return time.thread_time() - start


def measure(lexicon):
    agent = CodemasterAgent(Settings(policy="offline"), lexicon=lexicon)
    vocabulary = np.hstack([table.clue_vectors for table in lexicon.tables.values()])
    cards = vocabulary[:25].T.copy()
    searches, products = [], []
    for seed in range(BOARDS):
        view = ClassicGame.deal(seed).clue_view()
        lexicon._recent.clear()  # every card is new, as on a first turn
        searches.append(timed(lambda view=view: agent.give_clue(view)))
        products.append(timed(lambda: vocabulary @ cards))
    search, product = median(searches), median(products)
    print(
        f"{len(vocabulary):,} clues of {vocabulary.shape[1]} numbers: a clue in"
        f" {search * 1e3:.1f} ms, the product in {product * 1e3:.1f} ms:"
        f" {search / product:.1f} times; target 2"
    )
    return search


def main():
    if os.environ.get("OPENBLAS_NUM_THREADS") != "1":  # numpy reads it once, on import
        environ = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        code = "from tests.benchmarks.bench_search import main; main()"
        sys.exit(subprocess.run([sys.executable, "-c", code], env=environ).returncode)
    usual, tenfold = (measure(with_clues_repeated(times)) for times in (1, 10))
    print(f"ten times the clues take {tenfold / usual:.1f} times as long; target about 10")
