"""Work for a worker process, which has to import it."""

import os
import sys

from fallback.errors import InputError


def die_on_odd_tasks(folder, times, slot, task):
    deaths = len(list(folder.glob(f"{task}-*")))
    if task % 2 and deaths < times:
        (folder / f"{task}-{deaths}").touch()
        os._exit(7)
    return task * task


def refuse(slot, task):
    raise InputError(f"not {task}")


def modules_after(play, slot, task):
    play(slot, task)
    return set(sys.modules)
