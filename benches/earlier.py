"""The sections that compare with an earlier `deney`: another binary's speed, and another revision's build."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import courses
import sweeps
from harness import (
    REPOSITORY,
    Bench,
    Job,
    fresh_folder,
    grid_job,
    measure_once,
    points_of,
    require_equal,
    run,
    write_experiment,
)
from report import Row, cpu_at_most, not_measured, wall_at_most

# A tenth is allowed for noise.
NO_LOSS = 1.1

LIFETIMES = """[workloads.traffic]
kind = "zipf"
keys = 1_000_000
skew = 1
reads = READS
writes_per_read = 0.1

[model]
kind = "cache"
workload = "traffic"
capacity = 30_000
ttl = 100_000
refresh_threshold = 0.2

[grids.points]
eviction = ["lru", "s3fifo", "lfu", "random"]
write_policy = ["through", "back"]
"""


def check_out(revision: str) -> Path:
    folder = fresh_folder("baseline")
    archive = folder / "archive.tar"
    run(["git", "-C", REPOSITORY, "archive", "--output", archive, revision])
    run(["tar", "-xf", archive, "-C", folder])
    return folder


def against(bench: Bench) -> Iterator[Row]:
    if bench.other_deney is None:
        yield not_measured("against another binary", "give `--against PATH`")
        return
    grids = {work.name: work.job for work in sweeps.all_works(bench)}
    project = fresh_folder("lifetimes")
    write_experiment(project, "refresh", LIFETIMES.replace("READS", str(bench.requests // 5)))
    grids["8 points with lifetimes and writes"] = grid_job(project, "refresh")
    for name, job in grids.items():
        ours, theirs = bench.in_turns(job, job, bench.other_deney)
        require_equal(f"the two binaries' rows in {name}", points_of(ours), points_of(theirs))
        yield cpu_at_most(f"{name}, against the other binary", ours, theirs, NO_LOSS)

    count = max(1, bench.lessons // 10)
    projects = {f"{count} generated lessons": courses.generate(bench.other_deney, count)}
    if bench.baseline is not None:
        projects[f"the course of {bench.baseline}"] = check_out(bench.baseline)
    for name, project in projects.items():
        yield from builds(bench, bench.other_deney, name, project)


def builds(bench: Bench, other_deney: Path, name: str, project: Path) -> Iterator[Row]:
    # Each binary has a copy, since it could not use the other's stored results.
    copy = shutil.copytree(project, fresh_folder("copy") / "project")
    for state, remove in [("from nothing", courses.FROM_NOTHING), ("again", [])]:
        ours, theirs = bench.in_turns(Job(project, ["build"], remove), Job(copy, ["build"], remove), other_deney)
        yield cpu_at_most(f"build {name} {state}, against the other binary", ours, theirs, NO_LOSS)


def clean_build_s(source: Path) -> float:
    manifest, target = source / "Cargo.toml", fresh_folder("clean-build")
    run(["cargo", "fetch", "--locked", "--manifest-path", manifest])
    cost = measure_once(
        ["cargo", "build", "--release", "--locked", "--manifest-path", manifest, "--target-dir", target]
    )
    shutil.rmtree(target)
    return cost.wall_s


def compilation(bench: Bench) -> Iterator[Row]:
    work = "a clean `cargo build --release`"
    if bench.baseline is None:
        yield not_measured(work, "give `--baseline REVISION`")
        return
    ours, theirs = clean_build_s(REPOSITORY), clean_build_s(check_out(bench.baseline))
    yield wall_at_most(f"{work}, against {bench.baseline}", ours, theirs, 1)
