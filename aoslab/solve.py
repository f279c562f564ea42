"""`aos solve`: the best assignment for a CNF or WCNF file, in the competitions' output format."""

import argparse
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

KEYS = """examples:
  aos solve f600.cnf
  aos solve auction.wcnf.xz time_limit=60 jobs=4
  aos solve < f600.cnf seed=7 operators.methods=[probsat]

keys:
  time_limit   seconds, reading included      seed   the first seed (default: 1)
  budget       steps of each search           jobs   seeds that race (default: 1; -1 for every core)
  target       a cost that is good enough
  and those of `aos run` that choose parts: selector, operators, population, gain, replacement, ...

With no limit it runs until solved. Ctrl-C or SIGTERM prints the best so far.
exit status: 10 satisfiable, 20 unsatisfiable, 30 optimum found, 0 unknown, 2 bad input"""


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        "aos solve",
        usage="aos solve [FILE] [key=value ...] [--maxsat]",
        description="Search for the best assignment of a CNF or WCNF formula, in FILE or on standard input.",
        epilog=KEYS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("words", nargs="*", help=argparse.SUPPRESS)
    parser.add_argument(
        "--maxsat", action="store_true", help="make every clause of a CNF soft, with weight 1"
    )
    arguments = parser.parse_intermixed_args(argv)
    path, overrides = _split(arguments.words)

    # The handlers come before the slow imports, so that an early signal gets an answer too.
    with _noting_signals() as signals:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        from aoslab.race import Race, configure

        race = Race(path, configure(overrides), arguments.maxsat)
        code = race.run(interrupted=lambda: bool(signals))
        if not race.has_ended(within=0.3):
            # A thread that waits for input or compiles cannot be stopped, and would crash Python's own exit.
            os._exit(code)
    return code


def _split(words: list[str]) -> tuple[str, list[str]]:
    files = [word for word in words if "=" not in word or os.path.isfile(word)]
    if len(files) > 1:
        raise ValueError(f"give one file, and then key=value with no spaces, not {' '.join(files)}")
    if not files and sys.stdin.isatty():
        raise ValueError("name a file, as in aos solve formula.cnf, or pipe one in")
    return os.path.expanduser(files[0]) if files else "-", [word for word in words if word not in files]


@contextmanager
def _noting_signals() -> Iterator[list[int]]:
    received: list[int] = []

    def note(number: int, frame: Any) -> None:
        received.append(number)

    before = {number: signal.signal(number, note) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
