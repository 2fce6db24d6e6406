"""Check that this entry is ready to play. README.md gives the command."""

import sys
from pathlib import Path

if __name__ == "__main__":
    folder = Path(__file__).resolve().parent
    if not __package__:  # run by its path, not with -m
        sys.path[0] = str(folder.parent)
        __package__ = folder.name

    from edamame.entry.doctor import run_doctor

    sys.exit(run_doctor(folder / "edamame.json"))
