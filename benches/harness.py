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
from typing import Any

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
class Job:
    """One use of `deney` in a project."""

    project: Path
    arguments: Sequence[str]
    remove: Sequence[str] = (".deney",)
    """Folders that are deleted before each run."""
    cores: int | None = None

    def measure(self, deney: Path) -> Cost:
        for folder in self.remove:
            shutil.rmtree(self.project / folder, ignore_errors=True)
        return measure_once([deney, "-C", self.project, *self.arguments], self.cores)


@dataclass(frozen=True)
class Bench:
    deney: Path
    requests: int
    lessons: int
    runs: int

    def in_turns(self, first: Job, second: Job) -> tuple[Cost, Cost]:
        """The two take turns, so that a machine whose speed drifts is the same machine for both."""
        turns = [(first.measure(self.deney), second.measure(self.deney)) for _ in range(self.runs)]
        return summary([turn[0] for turn in turns]), summary([turn[1] for turn in turns])

    def around(self, short: Job, long: Job) -> tuple[Cost, Cost]:
        """A long job evens out its own noise, so it runs once, with runs of the short one before and after."""
        before = [short.measure(self.deney) for _ in range(self.runs)]
        long_cost = long.measure(self.deney)
        return summary(before + [short.measure(self.deney) for _ in range(self.runs)]), long_cost


def summary(costs: Sequence[Cost]) -> Cost:
    """The mean times and the most memory."""
    return Cost(
        mean(cost.cpu_s for cost in costs),
        mean(cost.wall_s for cost in costs),
        max(cost.peak_bytes for cost in costs),
        costs[0].stdout,
    )


def grid_job(project: Path, experiment: str, **settings: object) -> Job:
    """Runs an experiment whose one grid is named `points`, with these settings."""
    options = [word for name, value in settings.items() for word in ("--set", f"{name}={json.dumps(value)}")]
    return Job(project, ["run", experiment, "--format", "json", *options])


def points_of(cost: Cost) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = json.loads(cost.stdout)["grids"]["points"]
    return rows


def require_equal(what: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        sys.exit(f"{what} differ: {ours} against {theirs}")


def run(command: Sequence[str | Path]) -> str:
    """What the command printed. Its failure ends the benchmark."""
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed ({done.returncode}):\n{done.stderr}")
    return done.stdout


def children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure_once(command: Sequence[str | Path], cores: int | None = None) -> Cost:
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


def write_experiment(project: Path, name: str, text: str) -> None:
    (project / "experiments").mkdir(parents=True, exist_ok=True)
    (project / "experiments" / f"{name}.toml").write_text(text)


def build_release() -> Path:
    print("building the release binary", file=sys.stderr)
    manifest = REPOSITORY / "Cargo.toml"
    messages = run(["cargo", "build", "--release", "--message-format=json", "--manifest-path", manifest])
    return next(Path(path) for line in messages.splitlines() if (path := json.loads(line).get("executable")))
