"""The sections that replay a trace."""

import functools
import json
import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean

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
    """The two sides take turns, so that a machine whose speed drifts is the same machine for both."""
    trace = usual_trace(bench)
    best = {
        (eviction, capacity): peer.best(trace.file, eviction, capacity)
        for eviction in evictions
        for capacity in capacities
    }
    axes = ["--set", f"eviction={json.dumps(evictions)}", "--set", f"capacity={json.dumps(capacities)}"]
    peer_s, ours = 0.0, []
    for eviction in list(evictions) * bench.runs:
        for capacity in capacities:
            peer_s += peer.replay(trace.file, eviction, capacity, best[eviction, capacity].hashpower).cpu_s / bench.runs
        cost = run_sweep(replace(bench, runs=1), trace, *axes)
        require_misses(cost, {point: replay.misses for point, replay in best.items()})
        ours.append(cost.cpu_s)
    yield ratio_at_least(work, f"CPU {seconds(mean(ours))}; the peer {seconds(peer_s)}", peer_s / mean(ours), target)


def points(bench: Bench) -> Iterator[Row]:
    for eviction in POINT_EVICTIONS:
        yield from beside_peer(bench, f"one point, `{eviction}`", [eviction], [POINT_CAPACITY], 2.5)


def sweep(bench: Bench) -> Iterator[Row]:
    work = f"sweep of {len(SWEEP_EVICTIONS) * len(SWEEP_CAPACITIES)} points"
    yield from beside_peer(bench, work, SWEEP_EVICTIONS, SWEEP_CAPACITIES, 10)


@functools.cache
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
    try:
        trace = make_trace("long-trace", 10 * bench.requests)
        turns = [
            (run_sweep(bench, usual_trace(bench)), run_sweep(replace(bench, runs=1), trace)) for _ in range(bench.runs)
        ]
        replay = peer.replay(trace.file, "lru", POINT_CAPACITY, peer.likely_hashpower(POINT_CAPACITY))
        require_misses(turns[0][1], {("lru", POINT_CAPACITY): replay.misses})
    finally:
        shutil.rmtree(WORK / "long-trace", ignore_errors=True)
    usual_s, long_s = (mean(turn[side].cpu_s for turn in turns) for side in (0, 1))
    measured = f"CPU {seconds(long_s)}; before {seconds(usual_s)}"
    yield ratio_at_most("sweep, ten times the requests", measured, long_s / usual_s, 12)
