"""The peer's side. It is GPL, so it stays in a virtual environment and in processes of its own."""

import functools
import json
import sys
from dataclasses import dataclass
from pathlib import Path

from harness import WORK, run

PACKAGES = ["libcachesim==0.3.5", "numpy"]


@dataclass(frozen=True)
class Replay:
    cpu_s: float
    misses: int
    hashpower: int


@functools.cache
def python() -> Path:
    environment = WORK / "venv"
    if not (environment / "bin" / "pip").exists():
        print(f"installing {' and '.join(PACKAGES)} into {environment}", file=sys.stderr)
        run([sys.executable, "-m", "venv", environment])
    run([environment / "bin" / "python", "-m", "pip", "install", "--quiet", *PACKAGES])
    return environment / "bin" / "python"


def in_venv(script: str, *arguments: object) -> dict[str, float]:
    """Runs one of the scripts that need those packages. Each ends by printing a line of JSON."""
    printed = run([python(), Path(__file__).parent / "in_venv" / script, *map(str, arguments)])
    figures: dict[str, float] = json.loads(printed.splitlines()[-1])
    return figures


def replay(trace: Path, eviction: str, capacity: int, hashpower: int) -> Replay:
    figures = in_venv("replay.py", trace, eviction, capacity, hashpower)
    return Replay(figures["cpu_s"], int(figures["misses"]), hashpower)


def likely_hashpower(capacity: int) -> int:
    return capacity.bit_length() + 3


@functools.cache
def best(trace: Path, eviction: str, capacity: int) -> Replay:
    """Widens the hashpowers tried until the fastest has a slower one on each side."""
    tried: dict[int, Replay] = {}
    fastest = likely_hashpower(capacity)
    while untried := [power for power in (fastest - 1, fastest, fastest + 1) if power not in tried and 4 < power < 28]:
        tried.update((power, replay(trace, eviction, capacity, power)) for power in untried)
        fastest = min(tried, key=lambda power: tried[power].cpu_s)
    print(f"  peer, {eviction} at {capacity:,}: hashpower {fastest}", file=sys.stderr)
    return tried[fastest]
