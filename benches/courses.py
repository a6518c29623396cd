"""The section that builds generated courses of two sizes."""

import codecs
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Job, fresh_folder, run, write_experiment
from report import Row, cpu_at_most, mebibytes, ratio_at_most

FROM_NOTHING = [".deney", "output"]
TRANSLATIONS = ["tr", "de", "fr", "es", "pt-BR", "ru", "pl", "ja", "ar"]
LANGUAGE_COUNT = 1 + len(TRANSLATIONS)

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


def letters(number: int) -> str:
    """A name with no digits, which in prose would be taken for a typed figure."""
    return "".join(chr(ord("a") + int(digit)) for digit in str(number))


def translated(entry: re.Match[str]) -> str:
    """The words in ROT13, since a copy of the source would get a warning. Tags and escapes stay as they are."""
    source = "".join(line[1:-1] for line in entry[1].splitlines())
    parts = re.split(r"(\{+[^}]*\}+|\\.)", source)
    parts[::2] = [codecs.encode(words, "rot13") for words in parts[::2]]
    return f'msgid {entry[1]}msgstr "{"".join(parts)}"'


def generate(deney: Path, count: int) -> Path:
    """A course of so many lessons, wholly translated."""
    project = fresh_folder(f"course-{count}")
    (project / "templates").mkdir()
    for number in range(count):
        name = letters(number)
        template = TEMPLATE.replace("NAME", name).replace("NUMBER", str(number))
        template += "".join(PARAGRAPH.replace("NAME", f"{name}-{letters(part)}") for part in range(PARAGRAPHS))
        write_experiment(project, name, EXPERIMENT.replace("NUMBER", str(number)))
        (project / "templates" / f"{name}.md.hbs").write_text(template)
    run([deney, "-C", project, "translate", *TRANSLATIONS])
    for catalog in (project / "templates" / "locales").glob("*.po"):
        filled = EMPTY_TRANSLATION.sub(translated, catalog.read_text(encoding="utf-8"))
        catalog.write_text(filled, encoding="utf-8")
    return project


def require_pages(folder: Path, extension: str, count: int) -> None:
    missing = [
        name for name in map(letters, range(count)) if len(list(folder.glob(f"*/{name}.{extension}"))) != LANGUAGE_COUNT
    ]
    if missing:
        sys.exit(f"{folder} lacks a language of the lesson {missing[0]}")


def course(bench: Bench) -> Iterator[Row]:
    few = max(1, bench.lessons // 10)
    small, large = generate(bench.deney, few), generate(bench.deney, bench.lessons)
    # `check --strict` passes only on what `build` left, and only if every entry is translated.
    for arguments, remove in [(["build"], FROM_NOTHING), (["check", "--strict"], []), (["site"], ["site"])]:
        short, long = bench.around(Job(small, arguments, remove), Job(large, arguments, remove))
        work = f"`{arguments[0]}`, {bench.lessons} lessons against {few}, in {LANGUAGE_COUNT} languages"
        yield cpu_at_most(work, long, short, 12)
        measured = f"peak memory {mebibytes(long.peak_bytes)}; {mebibytes(short.peak_bytes)}"
        yield ratio_at_most(work, measured, long.peak_bytes / short.peak_bytes, 12)
    require_pages(large / "output", "md", bench.lessons)
    require_pages(large / "site", "html", bench.lessons)
