"""The sections that replay a trace through the `cache` model."""

import functools
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import mean

import peer
import traces
from harness import MIB, Bench, Cost, Job, core_count, points_of, require_equal
from report import Row, cpu_at_most, memory_at_most, not_measured, ratio_at_least, seconds

POINT_EVICTIONS = ["lru", "fifo", "sieve", "s3fifo", "arc"]
POINT_CAPACITY = 100_000
SWEEP_EVICTIONS = ["lru", "fifo", "sieve", "s3fifo"]
SWEEP_CAPACITIES = [1000, 3000, 10_000, 30_000, 100_000, 300_000]
CURVE_CAPACITIES = list(range(5000, 500_001, 5000))


@dataclass(frozen=True)
class Work:
    """One job of ours, and the same points for the peer, in the order of our rows."""

    name: str
    job: Job
    points: Sequence[peer.Point]


def on_binary_trace(name: str, requests: int, evictions: list[str], capacities: list[int]) -> Work:
    trace = traces.binary(requests)
    points = [peer.Point(trace.file, requests, eviction, room, room) for eviction in evictions for room in capacities]
    return Work(name, trace.job(eviction=evictions, capacity=capacities), points)


def one_point(bench: Bench, eviction: str) -> Work:
    return on_binary_trace(f"one point, `{eviction}`", bench.requests, [eviction], [POINT_CAPACITY])


def whole_sweep(requests: int) -> Work:
    name = f"sweep of {len(SWEEP_EVICTIONS) * len(SWEEP_CAPACITIES)} points"
    return on_binary_trace(name, requests, SWEEP_EVICTIONS, SWEEP_CAPACITIES)


def csv_point(bench: Bench) -> Work:
    trace, capacity = traces.with_text_keys(bench.requests // 2), POINT_CAPACITY * traces.MEAN_CSV_SIZE
    point = peer.Point(trace.file, trace.requests, "lru", capacity, POINT_CAPACITY)
    return Work("one point, CSV with text keys and sizes", trace.job(capacity_bytes=capacity), [point])


def all_works(bench: Bench) -> list[Work]:
    return [
        *(one_point(bench, eviction) for eviction in POINT_EVICTIONS),
        csv_point(bench),
        whole_sweep(bench.requests),
    ]


def prepare(bench: Bench) -> None:
    for work in all_works(bench):
        for point in work.points:
            peer.best_hashpower(point)


def beside_peer(bench: Bench, work: Work, target: float) -> Row:
    """The two sides take turns: ours runs after every six of the peer's points, and after its last."""
    hashpowers = [peer.best_hashpower(point) for point in work.points]
    peer_s, ours = 0.0, []
    for _ in range(bench.runs):
        replays = []
        for point, hashpower in zip(work.points, hashpowers, strict=True):
            replays.append(peer.replay(point, hashpower))
            if len(replays) % len(SWEEP_CAPACITIES) == 0 or len(replays) == len(work.points):
                ours.append(work.job.measure(bench.deney))
        misses = [row["misses"] for row in points_of(ours[-1])]
        require_equal(f"our misses and the peer's in {work.name}", misses, [replay.misses for replay in replays])
        peer_s += sum(replay.cpu_s for replay in replays) / bench.runs
    our_s = mean(cost.cpu_s for cost in ours)
    return ratio_at_least(work.name, f"CPU {seconds(our_s)}; the peer {seconds(peer_s)}", peer_s / our_s, target)


def points(bench: Bench) -> Iterator[Row]:
    for eviction in POINT_EVICTIONS:
        yield beside_peer(bench, one_point(bench, eviction), 2.5)


def csv(bench: Bench) -> Iterator[Row]:
    yield beside_peer(bench, csv_point(bench), 3.5)


def sweep(bench: Bench) -> Iterator[Row]:
    yield beside_peer(bench, whole_sweep(bench.requests), 13)


def curve(bench: Bench) -> Iterator[Row]:
    many = traces.binary(bench.requests).job(capacity=CURVE_CAPACITIES)
    whole, single = bench.in_turns(many, one_point(bench, "lru").job)
    in_curve = points_of(whole)[CURVE_CAPACITIES.index(POINT_CAPACITY)]
    require_equal("the rows of a point in the curve and alone", [in_curve], points_of(single))
    yield cpu_at_most(f"{len(CURVE_CAPACITIES)} LRU capacities against one", whole, single, 4)


def on_one_and_two_cores(bench: Bench, job: Job) -> tuple[Cost, Cost]:
    one, two = (replace(job, arguments=[*job.arguments, "--jobs", str(count)], cores=count) for count in (1, 2))
    costs = bench.in_turns(one, two)
    require_equal("the results on one core and on two", costs[0].stdout, costs[1].stdout)
    return costs


@functools.cache
def sweep_on_cores(bench: Bench) -> tuple[Cost, Cost]:
    return on_one_and_two_cores(bench, whole_sweep(bench.requests).job)


def speed_up(name: str, one: Cost, two: Cost, target: float) -> Row:
    measured = f"wall {seconds(two.wall_s)}; on one {seconds(one.wall_s)}"
    return ratio_at_least(f"{name}, two cores against one", measured, one.wall_s / two.wall_s, target)


def cores(bench: Bench) -> Iterator[Row]:
    if core_count() < 2:
        yield not_measured("two cores against one", "this machine has one core")
        return
    yield speed_up("sweep", *sweep_on_cores(bench), 1.7)
    for work in (one_point(bench, "lru"), csv_point(bench)):
        yield speed_up(work.name, *on_one_and_two_cores(bench, work.job), 1.4)


def memory(bench: Bench) -> Iterator[Row]:
    keys = traces.binary(bench.requests).keys
    for threads, cost in enumerate(sweep_on_cores(bench), start=1):
        bound = 8 * bench.requests + 64 * keys * threads + 32 * MIB
        yield memory_at_most(f"sweep, `--jobs {threads}`", f"peak memory, with {keys:,} keys", cost.peak_bytes, bound)


def scale(bench: Bench) -> Iterator[Row]:
    long = whole_sweep(10 * bench.requests)
    try:
        short_cost, long_cost = bench.around(whole_sweep(bench.requests).job, long.job)
        point = long.points[0]
        replay = peer.replay(point, peer.likely_hashpower(point))
    finally:
        shutil.rmtree(long.job.project)
    require_equal("our misses and the peer's on the long trace", points_of(long_cost)[0]["misses"], replay.misses)
    yield cpu_at_most("sweep, ten times the requests", long_cost, short_cost, 12)
