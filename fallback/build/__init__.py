"""Builds lexicon files. Nothing here is imported at play time."""

from ..writing import FileKind

LEXICON_FILE = FileKind("a lexicon", rb"\Aedamame-lexicon \d+ [0-9a-f]{64}\s")
