"""How every command writes a file. The code is in `fallback`, whose builder writes files too."""

from fallback.errors import naming_file
from fallback.writing import FileKind, check_output, write_atomically

__all__ = ["FileKind", "check_output", "naming_file", "write_atomically"]
