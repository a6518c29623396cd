"""The sections that build lessons: the repository's own, and generated courses of two sizes."""

import re
import shutil
import sys
from collections.abc import Iterator

from harness import MIB, REPOSITORY, Bench, Cost, fresh_folder, run
from report import Row, mebibytes, memory_at_most, ratio_at_most, seconds, time_at_most

FROM_NOTHING = [".deney", "output"]
TRANSLATIONS = ["tr", "de", "fr", "es", "pt-BR", "ru", "pl", "ja", "ar"]
SMALL, LARGE = 20, 200

EXPERIMENT = """[workloads.catalogue]
kind = "zipf"
reads = 5000
keys = 2000
skew = 0.9
seed = NUMBER

[model]
kind = "cache"
workload = "catalogue"

[columns]
capacity = { label = "entries" }
misses = { label = "misses" }
hit_ratio = { label = "hits", percent = true, decimals = 1 }

[grids.size]
capacity = [10, 30, 100, 300]

[tables.size]
columns = ["capacity", "misses", "hit_ratio"]

[charts.size]
x = "capacity"
y = "hit_ratio"

[values]
small = "= size.at(capacity=10)"
large = "= size.at(capacity=300)"

[claims]
room_helps = "= increasing(size.hit_ratio)"
"""

TEMPLATE = """---
title: Lesson NAME
language: en
order: NUMBER
---
# Lesson NAME

{{listing "grids.size"}}

{{table "size"}}

{{chart "size"}}

{{#claim "room_helps"}}More room means more hits: {{small.hit_ratio}} becomes {{large.hit_ratio}}.{{/claim}}
"""

PARAGRAPH = (
    "\nIn part NAME, room for {{large.capacity}} entries cuts misses from {{small.misses}} to {{large.misses}}.\n"
)
PARAGRAPHS = 20

EMPTY_TRANSLATION = re.compile(r'^msgid (".*"\n(?:".*"\n)*)msgstr ""$(?!\n")', re.MULTILINE)


def lessons(bench: Bench) -> Iterator[Row]:
    project = fresh_folder("lessons")
    for folder in ("experiments", "templates"):
        shutil.copytree(REPOSITORY / folder, project / folder)
    cost = bench.measure(project, ["build", "refresh-ahead", "persistence-choice"], FROM_NOTHING)
    work = "build `refresh-ahead` and `persistence-choice` from nothing"
    yield time_at_most(work, "wall time", cost.wall_s, 0.15)
    yield memory_at_most(work, "peak memory", cost.peak_bytes, 64 * MIB)
    # These are the repository's own experiments, so any program that they start is trusted.
    build = ["build", "--allow-commands"]
    run([bench.deney, "-C", project, *build])
    count = len(list((project / "templates").rglob("*.md.hbs")))
    unchanged = bench.measure(project, build)
    yield time_at_most(f"rebuild all {count} lessons, nothing changed", "wall time", unchanged.wall_s, 0.1)


def letters(number: int) -> str:
    """A name with no digits, which in prose would be taken for a typed figure."""
    return "".join(chr(ord("a") + int(digit)) for digit in str(number))


def build_generated(bench: Bench, count: int) -> Cost:
    project = fresh_folder(f"course-{count}")
    for folder in ("experiments", "templates"):
        (project / folder).mkdir()
    for number in range(count):
        name = letters(number)
        template = TEMPLATE.replace("NAME", name).replace("NUMBER", str(number))
        template += "".join(PARAGRAPH.replace("NAME", f"{name}-{letters(part)}") for part in range(PARAGRAPHS))
        (project / "experiments" / f"{name}.toml").write_text(EXPERIMENT.replace("NUMBER", str(number)))
        (project / "templates" / f"{name}.md.hbs").write_text(template)
    run([bench.deney, "-C", project, "translate", *TRANSLATIONS])
    for catalog in (project / "templates" / "locales").glob("*.po"):
        filled = EMPTY_TRANSLATION.sub(r'msgid \1msgstr \1" ~"', catalog.read_text(encoding="utf-8"))
        catalog.write_text(filled, encoding="utf-8")

    cost = bench.measure(project, ["build"], FROM_NOTHING)
    run([bench.deney, "-C", project, "check", "--strict"])
    written = [path for path in (project / "output").glob("*/*.md") if path.name != "README.md"]
    if len(written) != count * (1 + len(TRANSLATIONS)):
        sys.exit(f"a course of {count} lessons gave {len(written)} files")
    return cost


def generated(bench: Bench) -> Iterator[Row]:
    small, large = build_generated(bench, SMALL), build_generated(bench, LARGE)
    work = f"build {LARGE} lessons against {SMALL}, in {1 + len(TRANSLATIONS)} languages"
    yield ratio_at_most(work, f"CPU {seconds(large.cpu_s)}; {seconds(small.cpu_s)}", large.cpu_s / small.cpu_s, 12)
    measured = f"peak memory {mebibytes(large.peak_bytes)}; {mebibytes(small.peak_bytes)}"
    yield ratio_at_most(work, measured, large.peak_bytes / small.peak_bytes, 12)
