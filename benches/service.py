"""The section on the `service` model: beside SimPy, and at two sizes."""

import json
import sys
from collections.abc import Iterator
from statistics import mean

import peer
import traces
from harness import Bench, fresh_folder, grid_job, points_of, require_equal, write_experiment
from report import Row, cpu_at_most, ratio_at_least, seconds

SETTINGS = {"capacity": 50_000, "load_ms": 20, "store_slots": 32, "ttl_s": 20, "stale_s": 5, "coalesce": True}

TRACE = """[workloads.traffic]
kind = "trace"
path = "timed.csv"
format = "csv"
key_column = "key"
op_column = "op"
write_ops = ["set"]
time_column = "time_us"
time_unit = "us"
"""

GENERATED = """[params]
length = 1

[workloads.traffic]
kind = "zipf"
keys = 100_000
skew = 1
reads = "= length"
writes_per_read = 0.02
rate = 2000
"""

MODEL = """
[model]
kind = "service"
workload = "traffic"

[grids.points]
""" + "".join(f"{name} = {json.dumps(value)}\n" for name, value in SETTINGS.items())

# With one slot the store finishes 50 loads a second, and nearly every read asks for one.
OVERLOADED = {"store_slots": 1, "coalesce": False, "capacity": 10}


def timed_trace(bench: Bench) -> traces.Trace:
    trace = traces.make("timed.csv", bench.requests // 10)
    write_experiment(trace.project, "replay", TRACE + MODEL)
    return trace


def beside_simpy(bench: Bench) -> Row:
    trace = timed_trace(bench)
    ours, theirs = [], []
    for _ in range(bench.runs):
        cost = trace.job().measure(bench.deney)
        figures = peer.in_venv("simpy_service.py", trace.file, json.dumps(SETTINGS))
        ours.append(cost.cpu_s)
        theirs.append(figures.pop("cpu_s"))
        require_equal("our figures and SimPy's", {name: points_of(cost)[0][name] for name in figures}, figures)
    measured = f"CPU {seconds(mean(ours))}; SimPy {seconds(mean(theirs))}"
    return ratio_at_least(f"`service`, {trace.requests:,} requests", measured, mean(theirs) / mean(ours), 30)


def service(bench: Bench) -> Iterator[Row]:
    yield beside_simpy(bench)
    project = fresh_folder("service")
    write_experiment(project, "load", GENERATED + MODEL)
    for name, settings in [("`service`", {}), ("`service` with an endless queue", OVERLOADED)]:
        jobs = [grid_job(project, "load", length=reads, **settings) for reads in (bench.requests // 10, bench.requests)]
        short, long = bench.in_turns(jobs[0], jobs[1])
        if settings and points_of(long)[0]["peak_loads"] < bench.requests / 2:
            sys.exit("the store's queue did not grow")
        yield cpu_at_most(f"{name}, ten times the reads", long, short, 12)
