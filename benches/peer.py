"""The peers' side. libCacheSim is GPL, so it stays in a virtual environment and in processes of its own."""

import functools
import json
import sys
from dataclasses import dataclass
from pathlib import Path

from harness import WORK, run

PACKAGES = ["libcachesim==0.3.5", "simpy==4.1.2", "numpy"]


@dataclass(frozen=True)
class Point:
    trace: Path
    requests: int
    eviction: str
    capacity: int
    entries: int
    """About how many fit, which differs from a capacity in bytes."""


@dataclass(frozen=True)
class Replay:
    cpu_s: float
    misses: int


@functools.cache
def python() -> Path:
    environment = WORK / "venv"
    if not (environment / "bin" / "pip").exists():
        print(f"installing {', '.join(PACKAGES)} into {environment}", file=sys.stderr)
        run([sys.executable, "-m", "venv", environment])
    run([environment / "bin" / "python", "-m", "pip", "install", "--quiet", *PACKAGES])
    return environment / "bin" / "python"


def in_venv(script: str, *arguments: object) -> dict[str, float]:
    """Runs one of the scripts that need those packages. Each ends by printing a line of JSON."""
    printed = run([python(), Path(__file__).parent / "in_venv" / script, *map(str, arguments)])
    figures: dict[str, float] = json.loads(printed.splitlines()[-1])
    return figures


def replay(point: Point, hashpower: int) -> Replay:
    figures = in_venv("replay.py", point.trace, point.eviction, point.capacity, hashpower)
    return Replay(figures["cpu_s"], round(figures["miss_ratio"] * point.requests))


def likely_hashpower(point: Point) -> int:
    return point.entries.bit_length() + 3


def best_hashpower(point: Point) -> int:
    """Widens the hashpowers tried until the fastest has a slower one on each side. The answer is kept on disk."""
    file = WORK / "hashpowers.json"
    known: dict[str, int] = json.loads(file.read_text()) if file.exists() else {}
    name = f"{point.eviction} at {point.capacity} on {point.requests} of {point.trace.name}"
    if name not in known:
        times: dict[int, float] = {}
        fastest = likely_hashpower(point)
        while untried := [power for power in range(fastest - 1, fastest + 2) if power not in times and 4 < power < 28]:
            times.update((power, replay(point, power).cpu_s) for power in untried)
            fastest = min(times, key=lambda power: times[power])
        print(f"  peer, {name}: hashpower {fastest}", file=sys.stderr)
        known[name] = fastest
        file.write_text(json.dumps(known, indent=2))
    return known[name]
