"""The section that adopts generated courses and lessons of two sizes."""

import sys
from collections.abc import Iterator
from pathlib import Path

from courses import letters
from harness import Bench, Job, fresh_folder
from report import Row, cpu_at_most

LESSONS = 100
PARAGRAPHS = 3000
OLD = "old"

LIBRARY = """```sh
# scale.sh
SCALE=1009
```
"""
PROGRAM = """```sh
# main.sh
. ./scale.sh
READS={reads}
echo "policy  hits"
echo "lru     $((READS * 3 + SCALE))"
echo "fifo    $((READS * 2))"
```

```
policy  hits
lru     {lru}
fifo    {fifo}
```
"""
PARAGRAPH = """
In part {name}, {reads:,} reads give LRU {lru:,} hits and FIFO {fifo:,} hits, which is {saving:.1%} fewer.
"""


def numbers(lesson: int) -> dict[str, float]:
    reads = 4001 + 14 * lesson
    lru, fifo = reads * 3 + 1009, reads * 2
    return {"reads": reads, "lru": lru, "fifo": fifo, "saving": 1 - fifo / lru}


def lesson(number: int, paragraphs: int) -> str:
    """Each loads the first one's file, and quotes the one before it."""
    opening = f"The previous lesson had {numbers(number - 1)['lru']:,} hits.\n" if number else LIBRARY
    prose = "".join(PARAGRAPH.format(name=letters(part), **numbers(number)) for part in range(paragraphs))
    return f"---\nlanguage: en\n---\n{opening}\n{PROGRAM.format(**numbers(number))}{prose}"


def adoption(lessons: int, paragraphs: int) -> Job:
    project = fresh_folder(f"adopt-{lessons}-{paragraphs}")
    (project / OLD).mkdir()
    (project / "experiments").mkdir(exist_ok=True)
    files = [Path(OLD) / f"{letters(number)}.md" for number in range(lessons)]
    for number, file in enumerate(files):
        (project / file).write_text(lesson(number, paragraphs))
    # Lessons that nobody has edited can be adopted again, so only the stored results have to go.
    return Job(project, ["adopt", *map(str, files), "--allow-commands"], remove=[".deney/results"])


def adopting(bench: Bench) -> Iterator[Row]:
    for work, few, many in [
        (f"`adopt`, {LESSONS} lessons against {LESSONS // 10}", (LESSONS // 10, 10), (LESSONS, 10)),
        (f"`adopt`, {PARAGRAPHS:,} paragraphs against {PARAGRAPHS // 10}", (1, PARAGRAPHS // 10), (1, PARAGRAPHS)),
    ]:
        job = adoption(*many)
        short, long = bench.around(adoption(*few), job)
        last = (job.project / "templates" / f"{letters(many[0] - 1)}.md.hbs").read_text()
        if any(character.isdigit() for character in last.rsplit("```", 1)[1]):
            sys.exit(f"{work}: a number is still typed")
        yield cpu_at_most(work, long, short, 12)
