"""`edamame teach`: write a lexicon that also knows your notes, vectors or recorded turns."""

from pathlib import Path
from typing import Annotated, Optional

import typer

from fallback.errors import InputError
from fallback.text import count_of

from ..files.atomic import check_output, write_atomically
from ..files.table import some
from ..files.text import read_text
from .advisor_options import LexiconFlag
from .options import option
from .terminal import console, error_console, say, say_aside


def teach(
    out: Annotated[
        Path, typer.Argument(metavar="OUT", show_default=False, help="The lexicon file to write.")
    ],
    notes: Annotated[Optional[list[Path]], option("Word notes; may be repeated.", "FILE")] = None,
    vectors: Annotated[Optional[Path], option("GloVe or word2vec text to add.", "FILE")] = None,
    max_words: Annotated[
        int, typer.Option(metavar="N", min=1, help="Words to read from the vectors.")
    ] = 50_000,
    turns: Annotated[
        Optional[list[Path]],
        option("Turns, results or saved games to refit the weights to; may be repeated.", "FILE"),
    ] = None,
    words: Annotated[Optional[Path], option("The word list of a framework log.", "FILE")] = None,
    lexicon_path: LexiconFlag = None,
) -> None:
    """Write a lexicon that also knows your notes or vectors, or is fitted to your turns."""
    from fallback.build import LEXICON_FILE
    from fallback.build.text_vectors import with_vectors
    from fallback.lexicon import BUNDLED, Lexicon, load_lexicon
    from fallback.lexicon.store import store_bytes
    from fallback.lexicon.teaching import teach as teach_notes
    from fallback.notes import notes_by_line

    from ..backtest.files import recorded_turns
    from ..backtest.refit import refit
    from ..settings import load_settings

    if not (notes or vectors or turns):
        raise InputError("there is nothing to teach: give --notes, --vectors or --turns")
    target = check_output(out, LEXICON_FILE)
    if target == BUNDLED.resolve():
        raise InputError(
            f"{out} is the bundled lexicon, and would be overwritten; name another file"
        )
    read = {
        f"{path}, line {line}": note
        for path in notes or ()
        for line, note in notes_by_line(read_text(path), str(path)).items()
    }
    recorded = list(recorded_turns(turns or (), say_aside, word_list=words))

    lexicon = load_lexicon(lexicon_path or load_settings().lexicon)
    with error_console().status("Learning"):
        if vectors:
            lexicon = with_vectors(lexicon, vectors.expanduser(), max_words)
        if read:
            lexicon = Lexicon(*teach_notes(lexicon.header, lexicon.arrays, list(read.values())))
        for place, note in read.items():
            if not lexicon.knows(note.names[0]):
                raise InputError(
                    f"{place}: {note.names[0].upper()} cannot be learnt, since the lexicon knows"
                    " none of the words after the colon. Add one, and part words with commas"
                )
        lexicon, scores = refit(lexicon, recorded) if turns else (lexicon, [])
    write_atomically(target, store_bytes(lexicon.header, lexicon.arrays))

    if scores:
        from rich.table import Table

        table = Table("", "Before", "After", "Change", box=None, pad_edge=False)
        for score in scores:
            figures = f"{score.before:.3f}", f"{score.after:.3f}", score.change.text("+.3f")
            table.add_row(score.name, *figures)
        console().print("On boards that the new weights were not fitted to:", table, sep="\n")
    if cards := [note.names[0].upper() for note in read.values()]:
        say(f"Learnt {count_of(len(cards), 'note')} ({some(cards, 6)}).")
    sources, size = ", ".join(lexicon.sources), len(lexicon.vocabulary.words)
    say(f"Wrote {out}: {size:,} words from {sources}.")
    say(f"Play with it through the setting EDAMAME_LEXICON={out}")
