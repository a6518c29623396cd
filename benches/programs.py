"""The section that times a trivial program's points in a large folder, where each point gets a fresh copy of it."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from harness import MIB, Bench, Job, fresh_folder, points_of, require_equal, write_experiment
from report import Row, wall_at_most

POINTS = 200
SMALL_FILES = 5000
FILES_IN_A_FOLDER = 50
DATA_MIB = 1024

EXPERIMENT = f"""[params]
n = 0

[model]
kind = "command"
run = ["sh", "model.sh"]
env = ["STARTS"]
metrics = ["one"]

[grids.points]
n = "= range(0, {POINTS})"
"""
LESSON = "---\ntitle: Points\nlanguage: en\n---\nThere are {{len points}} points.\n"


def make_project(name: str) -> Path:
    project = fresh_folder(name)
    write_experiment(project, "sweep", EXPERIMENT)
    (project / "experiments" / "model.sh").write_text("""echo >> "$STARTS"; echo '{"one": 1}'\n""")
    (project / "templates").mkdir()
    (project / "templates" / "sweep.md.hbs").write_text(LESSON)
    return project


def add_data(folder: Path) -> None:
    with (folder / "data.bin").open("wb") as file:
        for _ in range(DATA_MIB):
            file.write(os.urandom(MIB))
    for number in range(SMALL_FILES):
        path = folder / "files" / str(number // FILES_IN_A_FOLDER) / f"{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{number}\n")


def programs(bench: Bench) -> Iterator[Row]:
    empty, large = make_project("programs-empty"), make_project("programs-large")
    add_data(large / "experiments")
    starts = large / "starts.log"
    os.environ["STARTS"] = str(starts)

    def sweep(project: Path) -> Job:
        return Job(project, ["run", "sweep", "--allow-commands", "--format", "json"], remove=[".deney/results"])

    first = sweep(large).measure(bench.deney)
    os.sync()
    in_large, in_empty = bench.in_turns(sweep(large), sweep(empty))
    require_equal("The points", points_of(in_large), points_of(in_empty))
    require_equal("The programs started", len(starts.read_text()), POINTS * (1 + 2 * bench.runs))
    work = f"{POINTS} points of `sh`, beside 1 GiB and {SMALL_FILES:,} files (first run {first.wall_s:.1f} s); alone"
    yield wall_at_most(work, in_large.wall_s, in_empty.wall_s, 2)

    starts.write_text("")
    (large / "templates" / "sweep.md.hbs").write_text(LESSON.replace("There are", "We measured"))
    edit = Job(large, ["build", "--allow-commands"], remove=[]).measure(bench.deney)
    started = len(starts.read_text())
    yield Row("Programs started by editing a sentence", f"wall {edit.wall_s:.3f} s", str(started), "0", started == 0)
    shutil.rmtree(large)
