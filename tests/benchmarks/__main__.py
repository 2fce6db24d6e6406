"""Run the benchmarks: `python -m tests.benchmarks [TOPIC...]`, or `--list` to see the topics."""

import argparse
import ast
import subprocess
import sys
from pathlib import Path

MODULES = {
    path.stem.removeprefix("bench_"): path
    for path in sorted(Path(__file__).parent.glob("bench_*.py"))
}


def summary(topic):
    return ast.get_docstring(ast.parse(MODULES[topic].read_text("utf-8"))).splitlines()[0]


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC")
    parser.add_argument("--list", action="store_true", help="name the topics and stop")
    arguments = parser.parse_args()
    for topic in arguments.topics:
        if topic not in MODULES:
            parser.error(f"no benchmark {topic!r}; the topics are {', '.join(MODULES)}")
    failed = []
    for topic in arguments.topics or MODULES:
        print(f"== {topic}: {summary(topic)}", flush=True)
        # A process each, so that one benchmark's memory and threads are not another's.
        code = f"from tests.benchmarks.bench_{topic} import main; main()"
        if not arguments.list and subprocess.run([sys.executable, "-c", code]).returncode:
            failed.append(topic)
    if failed:
        sys.exit(f"These benchmarks failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
