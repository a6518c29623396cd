"""Measures deney beside libCacheSim and against its own targets, and prints a Markdown table.

docs/performance.md gives the method. A missed target is printed as missed; only unequal miss counts or a failed
command give a non-zero exit status.
"""

import argparse
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import courses
import sweeps
from harness import Bench, build_release
from report import Row, hardware, table

SECTIONS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "points": sweeps.points,
    "sweep": sweeps.sweep,
    "cores": sweeps.cores,
    "memory": sweeps.memory,
    "scale": sweeps.scale,
    "lessons": courses.lessons,
    "course": courses.generated,
}


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--deney", type=Path, metavar="PATH", help="measure this binary, and build none")
    parser.add_argument("--requests", type=positive, default=10_000_000, metavar="N", help="default: 10_000_000")
    parser.add_argument("--runs", type=positive, default=3, metavar="N", help="take the mean of so many (default: 3)")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.sections if name not in SECTIONS]:
        parser.error(f"unknown section {unknown[0]}; use any of {', '.join(SECTIONS)}")
    if sys.platform != "linux" or not shutil.which("time"):
        parser.error("this needs Linux and GNU time (`apt install time`)")
    if arguments.deney and not arguments.deney.is_file():
        parser.error(f"there is no program at {arguments.deney}")

    bench = Bench(arguments.deney.resolve() if arguments.deney else build_release(), arguments.requests, arguments.runs)
    rows: list[Row] = []
    for name in arguments.sections or SECTIONS:
        for row in SECTIONS[name](bench):
            print(f"{name}: {' | '.join(row.cells())}", file=sys.stderr)
            rows.append(row)
    print(f"{table(rows)}\n\n{hardware()} {bench.requests:,} requests; mean of {bench.runs}.")


if __name__ == "__main__":
    main()
