"""Measures deney beside its peers and against smaller jobs, and prints a Markdown table.

docs/maintaining/performance.md gives the method. A missed target is printed as missed; only unequal counts or a failed command
give a non-zero exit status.
"""

import argparse
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import adopting
import courses
import programs
import service
import serving
import sweeps
from harness import Bench, build_release
from report import Row, hardware, table

Section = Callable[[Bench], Iterator[Row]]

SECTIONS: dict[str, Section] = {
    "points": sweeps.points,
    "csv": sweeps.csv,
    "sweep": sweeps.sweep,
    "curve": sweeps.curve,
    "cores": sweeps.cores,
    "memory": sweeps.memory,
    "scale": sweeps.scale,
    "service": service.service,
    "programs": programs.programs,
    "course": courses.course,
    "adopt": adopting.adopting,
    "serve": serving.serve,
}


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def program(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"there is no program at {text}")
    return Path(text).resolve()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    names = ", ".join(SECTIONS)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {names} (default: all)")
    parser.add_argument("--deney", type=program, metavar="PATH", help="measure this binary, and build none")
    parser.add_argument("--requests", type=positive, default=10_000_000, metavar="N", help="default: 10_000_000")
    parser.add_argument("--lessons", type=positive, default=500, metavar="N", help="default: 500")
    parser.add_argument("--runs", type=positive, default=3, metavar="N", help="take the mean of so many (default: 3)")
    parser.add_argument("--prepare", action="store_true", help="only make the traces and tune the peer")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.sections if name not in SECTIONS]:
        parser.error(f"unknown section {unknown[0]}; use any of {names}")
    if sys.platform != "linux" or not shutil.which("time"):
        parser.error("this needs Linux and GNU time (`apt install time`)")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    deney = arguments.deney or build_release()
    bench = Bench(deney, arguments.requests, arguments.lessons, arguments.runs)
    if arguments.prepare:
        sweeps.prepare(bench)
        service.timed_trace(bench)
        return
    rows: list[Row] = []
    for name in arguments.sections or SECTIONS:
        for row in SECTIONS[name](bench):
            print(f"{name}: {' | '.join(row.cells())}", file=sys.stderr)
            rows.append(row)
    print(f"{table(rows)}\n\n{hardware()} {bench.requests:,} requests; mean of {bench.runs}.")


if __name__ == "__main__":
    main()
