"""Generated traces, each in a project of its own. They are kept from one run of the benchmark to the next."""

import json
from dataclasses import dataclass
from pathlib import Path

import peer
from harness import WORK, Job, grid_job, write_experiment

EXPERIMENT = """[workloads.trace]
kind = "trace"
path = "{file}"
{layout}

[model]
kind = "cache"
workload = "trace"

[grids.points]
eviction = ["lru"]
{unit} = [1]
"""
CSV_LAYOUT = 'format = "csv"\nkey_column = "key"\nsize_column = "size"'
MEAN_CSV_SIZE = 1000


@dataclass(frozen=True)
class Trace:
    project: Path
    file: Path
    requests: int
    keys: int

    def job(self, **settings: object) -> Job:
        return grid_job(self.project, "replay", **settings)


def make(file_name: str, requests: int) -> Trace:
    project = WORK / f"{file_name}-{requests}"
    file = project / "experiments" / file_name
    # Written last, so that a trace which was cut short is made again.
    facts = project / "facts.json"
    if not facts.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        facts.write_text(json.dumps(peer.in_venv("make_trace.py", file, requests)))
    return Trace(project, file, requests, json.loads(facts.read_text())["keys"])


def binary(requests: int) -> Trace:
    trace = make("trace.bin", requests)
    experiment = EXPERIMENT.format(file=trace.file.name, layout='format = "oracle-general"', unit="capacity")
    write_experiment(trace.project, "replay", experiment)
    return trace


def with_text_keys(requests: int) -> Trace:
    trace = make("sized.csv", requests)
    experiment = EXPERIMENT.format(file=trace.file.name, layout=CSV_LAYOUT, unit="capacity_bytes")
    write_experiment(trace.project, "replay", experiment)
    return trace
