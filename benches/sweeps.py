"""The sections that replay a trace."""

import functools
import json
import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import peer
from harness import MIB, WORK, Bench, Cost, core_count, fresh_folder
from report import Row, memory_at_most, ratio_at_least, ratio_at_most, seconds

POINT_EVICTIONS = ["lru", "fifo", "sieve", "s3fifo", "arc"]
POINT_CAPACITY = 100_000
SWEEP_EVICTIONS = ["lru", "fifo", "sieve", "s3fifo"]
SWEEP_CAPACITIES = [1000, 3000, 10_000, 30_000, 100_000, 300_000]

EXPERIMENT = f"""[workloads.trace]
kind = "trace"
path = "trace.bin"
format = "oracle-general"

[model]
kind = "cache"
workload = "trace"

[grids.sweep]
eviction = {json.dumps(SWEEP_EVICTIONS)}
capacity = {SWEEP_CAPACITIES}
"""

Misses = dict[tuple[str, int], int]


@dataclass(frozen=True)
class Trace:
    project: Path
    file: Path
    keys: int


def make_trace(name: str, requests: int) -> Trace:
    project = fresh_folder(name)
    (project / "experiments").mkdir()
    (project / "experiments" / "sweep.toml").write_text(EXPERIMENT)
    file = project / "experiments" / "trace.bin"
    return Trace(project, file, int(peer.in_venv("make_trace.py", file, requests)["keys"]))


@functools.cache
def usual_trace(bench: Bench) -> Trace:
    return make_trace("trace", bench.requests)


@functools.cache
def run_sweep(bench: Bench, trace: Trace, *options: str, cores: int | None = None) -> Cost:
    return bench.measure(trace.project, ["run", "sweep", "--format", "json", *options], [".deney"], cores)


def require_misses(cost: Cost, expected: Misses) -> None:
    rows = json.loads(cost.stdout)["grids"]["sweep"]
    counted = {(row["eviction"], row["capacity"]): row["misses"] for row in rows}
    for point, misses in expected.items():
        if counted.get(point) != misses:
            sys.exit(f"the miss counts differ at {point}: deney has {counted.get(point)}, and the peer {misses}")


def beside_peer(
    bench: Bench, work: str, evictions: Sequence[str], capacities: Sequence[int], target: float
) -> Iterator[Row]:
    trace = usual_trace(bench)
    replays = {
        (eviction, capacity): peer.best(trace.file, eviction, capacity, bench.runs)
        for eviction in evictions
        for capacity in capacities
    }
    peer_s = sum(replay.cpu_s for replay in replays.values())
    axes = ["--set", f"eviction={json.dumps(evictions)}", "--set", f"capacity={json.dumps(capacities)}"]
    for label, options in [(work, []), (f"{work}, `--no-cache`", ["--no-cache"])]:
        cost = run_sweep(bench, trace, *axes, *options)
        require_misses(cost, {point: replay.misses for point, replay in replays.items()})
        measured = f"CPU {seconds(cost.cpu_s)}; the peer {seconds(peer_s)}"
        yield ratio_at_least(label, measured, peer_s / cost.cpu_s, target)


def points(bench: Bench) -> Iterator[Row]:
    for eviction in POINT_EVICTIONS:
        yield from beside_peer(bench, f"one point, `{eviction}`", [eviction], [POINT_CAPACITY], 2.5)


def sweep(bench: Bench) -> Iterator[Row]:
    work = f"sweep of {len(SWEEP_EVICTIONS) * len(SWEEP_CAPACITIES)} points"
    yield from beside_peer(bench, work, SWEEP_EVICTIONS, SWEEP_CAPACITIES, 10)


def on_cores(bench: Bench, count: int) -> Cost:
    return run_sweep(bench, usual_trace(bench), "--jobs", str(count), cores=count)


def cores(bench: Bench) -> Iterator[Row]:
    work = "sweep, two cores against one"
    if core_count() < 2:
        yield Row(work, "this machine has one core", "", "", None)
        return
    one, two = on_cores(bench, 1), on_cores(bench, 2)
    if one.stdout != two.stdout:
        sys.exit("the results on one core and on two differ")
    yield ratio_at_least(
        work, f"wall {seconds(two.wall_s)}; on one {seconds(one.wall_s)}", one.wall_s / two.wall_s, 1.7
    )


def memory(bench: Bench) -> Iterator[Row]:
    keys = usual_trace(bench).keys
    for threads in (1, 2):
        bound = 8 * bench.requests + 64 * keys * threads + 32 * MIB
        peak = on_cores(bench, threads).peak_bytes
        yield memory_at_most(f"sweep, `--jobs {threads}`", f"peak memory, with {keys:,} keys", peak, bound)


def scale(bench: Bench) -> Iterator[Row]:
    usual = run_sweep(bench, usual_trace(bench))
    try:
        trace = make_trace("long-trace", 10 * bench.requests)
        long = run_sweep(bench, trace)
        replay = peer.replay(trace.file, "lru", POINT_CAPACITY, peer.likely_hashpower(POINT_CAPACITY))
        require_misses(long, {("lru", POINT_CAPACITY): replay.misses})
    finally:
        shutil.rmtree(WORK / "long-trace", ignore_errors=True)
    measured = f"CPU {seconds(long.cpu_s)}; before {seconds(usual.cpu_s)}"
    yield ratio_at_most("sweep, ten times the requests", measured, long.cpu_s / usual.cpu_s, 12)
