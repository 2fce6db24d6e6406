"""Build a lexicon: the bundled one from its public sources, or one from your own word vectors."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from edamame.backtest.files import recorded_turns
from edamame.files.atomic import write_atomically

from ..errors import InputError
from ..lexicon import BUNDLED, Lexicon, load_lexicon
from ..lexicon.store import Arrays, read_store, store_bytes
from ..lexicon.teaching import TIE
from .assemble import assemble
from .fit import Turn, describe, fit_every_subset
from .text_vectors import SOURCE, borrowed_weights, draft_from_text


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
    add("--turns", type=Path, nargs="+", help="files or folders of turns to fit the weights to")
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
    out = options.out or BUNDLED
    if out.is_dir() or not out.parent.is_dir():
        raise InputError(f"--out must name a file in a folder that exists, not {out}")
    if options.vectors and out.resolve() == options.vectors.resolve():
        raise InputError("--out would overwrite the vectors; name another file")
    if options.max_words < 1:
        raise InputError(f"--max-words must be at least 1, not {options.max_words}")
    turns = _turns_in(options.turns) if options.turns else None
    header, arrays = _from_vectors(options) if options.vectors else _english(options)
    lexicon = Lexicon(header, arrays)
    if turns is not None:
        header = {**header, "weights": fit_every_subset(describe(turns, lexicon), lexicon.sources)}
    write_atomically(out, store_bytes(header, arrays))
    words, size = len(lexicon.vocabulary.words), out.stat().st_size / 1e6
    print(f"wrote {out}: {words:,} words, {len(lexicon.clues):,} clues, {size:.1f} MB")


def _turns_in(places: Sequence[Path]) -> list[Turn]:
    found = (sorted(place.glob("*.json*")) if place.is_dir() else [place] for place in places)
    turns = recorded_turns([path for paths in found for path in paths], _warn)
    return [turn for turn in turns if not turn.by_lexicon]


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

        draft = draft_english(options.spacy, options.wordnet, options.scowl, options.cache)
        header, base = assemble(draft)
        write_atomically(options.cache / "base.lexicon", store_bytes(header, base))
    header, arrays = schooled(header, base, options.scowl)
    return {**header, "weights": load_lexicon().header["weights"]}, arrays


if __name__ == "__main__":
    main()
