"""Runs whole processes and measures them."""

import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

REPOSITORY = Path(__file__).resolve().parent.parent
WORK = REPOSITORY / "target" / "bench"
MIB = 1 << 20


@dataclass(frozen=True)
class Cost:
    cpu_s: float
    wall_s: float
    peak_bytes: int
    stdout: str


@dataclass(frozen=True)
class Bench:
    deney: Path
    requests: int
    runs: int

    def measure(
        self, project: Path, arguments: Sequence[str], remove: Sequence[str] = (), cores: int | None = None
    ) -> Cost:
        """The mean times and the most memory of several runs. Before each, the folders in `remove` are deleted."""
        costs = []
        for _ in range(self.runs):
            for folder in remove:
                shutil.rmtree(project / folder, ignore_errors=True)
            costs.append(measure_once([self.deney, "-C", project, *arguments], cores))
        return Cost(
            mean(cost.cpu_s for cost in costs),
            mean(cost.wall_s for cost in costs),
            max(cost.peak_bytes for cost in costs),
            costs[0].stdout,
        )


def run(command: Sequence[str | Path]) -> str:
    """What the command printed. Its failure ends the benchmark."""
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed ({done.returncode}):\n{done.stderr}")
    return done.stdout


def children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure_once(command: Sequence[str | Path], cores: int | None) -> Cost:
    allowed = os.sched_getaffinity(0)
    # A child's peak starts at its parent's, so the small GNU time reads it and not Python.
    with tempfile.NamedTemporaryFile("r") as peak_kib:
        os.sched_setaffinity(0, sorted(allowed)[:cores])
        cpu, wall = children_cpu_s(), time.perf_counter()
        stdout = run(["time", "--format=%M", f"--output={peak_kib.name}", *command])
        cpu, wall = children_cpu_s() - cpu, time.perf_counter() - wall
        os.sched_setaffinity(0, allowed)
        return Cost(cpu, wall, int(peak_kib.read()) * 1024, stdout)


def core_count() -> int:
    return len(os.sched_getaffinity(0))


def fresh_folder(name: str) -> Path:
    folder = WORK / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def build_release() -> Path:
    print("building the release binary", file=sys.stderr)
    manifest = REPOSITORY / "Cargo.toml"
    messages = run(["cargo", "build", "--release", "--message-format=json", "--manifest-path", manifest])
    return next(Path(path) for line in messages.splitlines() if (path := json.loads(line).get("executable")))
