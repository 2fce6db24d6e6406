"""Build a lexicon: the bundled one from its public sources, or one from your own word vectors."""

from __future__ import annotations

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path

from edamame.files.atomic import write_atomically

from ..errors import InputError
from ..evidence import Weights
from ..lexicon import BUNDLED, Lexicon
from ..store import read_store, store_bytes
from .assemble import Draft, assemble
from .fit import describe, fit_every_subset, read_turns
from .text_vectors import SOURCE, draft_from_text


def main(arguments: Sequence[str] | None = None) -> None:
    parser = _parser()
    options = parser.parse_args(arguments)
    try:
        _build(options)
    except (InputError, OSError) as error:
        parser.exit(2, f"error: {error}\n")
    except ModuleNotFoundError as error:
        parser.exit(2, f"error: {error}; in a clone, run: pip install '.[build]'\n")
    except KeyboardInterrupt:
        parser.exit(130, "stopped; the same command resumes the build\n")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m fallback.build", description=__doc__)
    add = parser.add_argument
    add("--out", type=Path, help="the file to write (default: replace the bundled lexicon)")
    add("--turns", type=Path, help="a folder of recorded turns to fit the listener's weights to")
    add = parser.add_argument_group("from your own vectors, with numpy alone").add_argument
    add("--vectors", type=Path, help="a GloVe or word2vec text file, gzipped or not")
    add("--max-words", type=int, default=100_000, help="words to read (default: %(default)s)")
    add = parser.add_argument_group("from the public sources").add_argument
    add("--spacy", default="en_core_web_lg", help="the spaCy model's name or folder")
    add("--wordnet", type=Path, default=Path("/usr/share/wordnet"), help="WordNet 3's folder")
    add("--scowl", type=Path, default=Path("/usr/share/dict/scowl"), help="SCOWL's folder")
    add("--cache", type=Path, default=Path("build/lexicon"), help="where model output is kept")
    return parser


def _build(options: argparse.Namespace) -> None:
    if options.vectors and not options.out:
        raise InputError("--vectors needs --out, the lexicon file to write")
    out = options.out or BUNDLED
    if out.is_dir() or not out.parent.is_dir():
        raise InputError(f"--out must name a file in a folder that exists, not {out}")
    if options.vectors and out.resolve() == options.vectors.resolve():
        raise InputError("--out would overwrite the vectors; name another file")
    if options.max_words < 1:
        raise InputError(f"--max-words must be at least 1, not {options.max_words}")
    turns = read_turns(options.turns) if options.turns else None
    weights = {} if turns else _bundled_weights()
    draft = _draft(options)
    header, arrays = assemble(draft)
    if turns:
        lexicon = Lexicon(header, arrays)
        weights = fit_every_subset(describe(turns, lexicon), lexicon.sources)
    write_atomically(out, store_bytes({**header, "weights": weights}, arrays))
    size = out.stat().st_size / 1e6
    print(f"wrote {out}: {len(draft.words):,} words, {len(draft.is_name):,} clues, {size:.1f} MB")


def _draft(options: argparse.Namespace) -> Draft:
    if options.vectors:
        return draft_from_text(options.vectors, options.max_words)
    from .english import draft_english  # imports torch, which the other route does without

    return draft_english(options.spacy, options.wordnet, options.scowl, options.cache)


def _bundled_weights() -> Mapping[str, Weights]:
    """Without turns, keep the last fit. A user's vectors borrow the weights of spaCy's."""
    weights = read_store(BUNDLED)[0]["weights"]
    borrowed = {name.replace("spacy", SOURCE): value for name, value in weights["spacy"].items()}
    return {**weights, SOURCE: borrowed}


if __name__ == "__main__":
    main()
