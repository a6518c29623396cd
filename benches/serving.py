"""The section that times a saved sentence in `deney serve`, until the page has it."""

import contextlib
import http.client
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from courses import generate, letters
from harness import Bench
from report import Row, wall_at_most

FEW_LESSONS = 10
LESSON = letters(0)
POLL_S = 0.005
PATIENCE_S = 300
QUIET_S = 0.5


@dataclass(frozen=True)
class Preview:
    project: Path
    address: str
    process: subprocess.Popen[str]

    def get(self, path: str) -> str:
        with contextlib.closing(http.client.HTTPConnection(self.address, timeout=PATIENCE_S)) as connection:
            connection.request("GET", path)
            return connection.getresponse().read().decode()

    def wait_for(self, text: str) -> None:
        """Like the page's own script, it asks for the page only when the version has changed."""
        deadline, seen = time.perf_counter() + PATIENCE_S, None
        while time.perf_counter() < deadline:
            version = self.get("/_deney/version")
            if version != seen and text in self.get(f"/en/{LESSON}.md"):
                return
            seen = version
            time.sleep(POLL_S)
        sys.exit(f"`deney serve` never showed {text!r}")

    def wait_until_idle(self) -> None:
        """Work that goes on after a page is shown must not slow the next edit."""
        deadline, before = time.perf_counter() + 60 * QUIET_S, None
        while (ticks := self.cpu_ticks()) != before and time.perf_counter() < deadline:
            before = ticks
            time.sleep(QUIET_S)

    def cpu_ticks(self) -> int:
        """User and system time, in tenths of a second, so that watching the files counts as idle."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) // 10

    def time_an_edit(self, number: int) -> float:
        sentence = f"This is edit {letters(number)}."
        template = self.project / "templates" / f"{LESSON}.md.hbs"
        draft = self.project / "draft"
        draft.write_text(f"{template.read_text()}\n{sentence}\n")
        self.wait_until_idle()
        start = time.perf_counter()
        draft.replace(template)
        self.wait_for(sentence)
        return time.perf_counter() - start


def edit_time(bench: Bench, lessons: int) -> float:
    project = generate(bench.deney, lessons)
    command: list[str | Path] = [bench.deney, "-C", project, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, encoding="utf-8") as process:
        try:
            url = process.stdout.readline() if process.stdout else ""
            if not url:
                sys.exit("`deney serve` did not start")
            preview = Preview(project, urlsplit(url.strip()).netloc, process)
            preview.wait_for("More room means more hits")
            return median(preview.time_an_edit(number) for number in range(2 * bench.runs + 1))
        finally:
            process.terminate()


def serve(bench: Bench) -> Iterator[Row]:
    work = f"a saved sentence in `serve`, {bench.lessons} lessons against {FEW_LESSONS}"
    yield wall_at_most(work, edit_time(bench, bench.lessons), edit_time(bench, FEW_LESSONS), 2)
