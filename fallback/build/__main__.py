"""Build a lexicon: the bundled one from its public sources, or one from your own word vectors."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..lexicon import BUNDLED, Lexicon, load_lexicon
from ..lexicon.store import Arrays, read_store, store_bytes
from ..lexicon.teaching import TIE
from ..writing import check_output, write_atomically
from . import LEXICON_FILE
from .assemble import assemble
from .fit import describe, fit_every_subset
from .text_vectors import SOURCE, borrowed_weights, draft_from_text
from .turn_lines import read_turn_lines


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
    add("--turns", type=Path, nargs="+", help="JSON Lines of turns to fit to, or folders")
    add = parser.add_argument_group("from your own vectors alone").add_argument
    add("--vectors", type=Path, help="a GloVe or word2vec text file, gzipped or not")
    add("--max-words", type=int, default=100_000, help="words to read (default: %(default)s)")
    add = parser.add_argument_group("from the public sources and the notes").add_argument
    add("--base", type=Path, help="the public sources' lexicon, which spares their hour")
    add("--spacy", default="en_core_web_lg", help="the spaCy model's name or folder")
    add("--wordnet", type=Path, default=Path("/usr/share/wordnet"), help="WordNet 3's folder")
    add("--scowl", type=Path, default=Path("/usr/share/dict/scowl"), help="SCOWL's folder")
    add("--cache", type=Path, default=Path("build/lexicon"), help="where model output is kept")
    return parser


def _build(options: argparse.Namespace) -> None:
    if options.vectors and not options.out:
        raise InputError("--vectors needs --out, the lexicon file to write")
    out = check_output(options.out or BUNDLED, LEXICON_FILE)
    if options.max_words < 1:
        raise InputError(f"--max-words must be at least 1, not {options.max_words}")
    turns = read_turn_lines(options.turns, _warn) if options.turns else None
    header, arrays = _from_vectors(options) if options.vectors else _english(options)
    lexicon = Lexicon(header, arrays)
    if turns is not None:
        header = {**header, "weights": fit_every_subset(describe(turns, lexicon), lexicon.sources)}
    write_atomically(out, store_bytes(header, arrays))
    words, size = len(lexicon.vocabulary.words), out.stat().st_size / 1e6
    print(f"wrote {out}: {words:,} words, {len(lexicon.clues):,} clues, {size:.1f} MB")


def _warn(message: str) -> None:
    print(message, file=sys.stderr)


def _from_vectors(options: argparse.Namespace) -> tuple[Mapping[str, Any], Arrays]:
    header, arrays = assemble(draft_from_text(options.vectors, options.max_words))
    return {**header, "weights": {SOURCE: borrowed_weights()}}, arrays


def _english(options: argparse.Namespace) -> tuple[Mapping[str, Any], Arrays]:
    """Without turns, the weights of the last fit are kept."""
    from .schooling import schooled  # these need the `build` extra

    if options.base:
        header, base = read_store(options.base)
        if TIE in header["links"] or "wordnet" not in header["tables"]:
            raise InputError(f"--base needs the public sources alone, which {options.base} is not")
    else:
        from .english import draft_english

        options.cache.mkdir(parents=True, exist_ok=True)
        kept = check_output(options.cache / "base.lexicon", LEXICON_FILE)
        draft = draft_english(options.spacy, options.wordnet, options.scowl, options.cache)
        header, base = assemble(draft)
        write_atomically(kept, store_bytes(header, base))
    header, arrays = schooled(header, base, options.scowl)
    return {**header, "weights": load_lexicon().header["weights"]}, arrays


if __name__ == "__main__":
    main()
