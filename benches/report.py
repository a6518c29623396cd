"""The table of results, and the line about the machine."""

import os
import platform
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import MIB, Cost, core_count


@dataclass(frozen=True)
class Row:
    work: str
    measured: str
    result: str
    target: str
    is_met: bool | None
    """None if it could not be measured."""

    def cells(self) -> list[str]:
        verdict = {True: "met", False: "**missed**", None: "not measured"}[self.is_met]
        return [self.work, self.measured, self.result, self.target, verdict]


def seconds(value: float) -> str:
    return f"{value:.3f} s" if value < 1 else f"{value:.2f} s"


def mebibytes(count: float) -> str:
    return f"{count / MIB:.1f} MiB"


def ratio_at_least(work: str, measured: str, ratio: float, target: float) -> Row:
    return Row(work, measured, f"{ratio:.2f}×", f"≥ {target:g}×", ratio >= target)


def ratio_at_most(work: str, measured: str, ratio: float, target: float) -> Row:
    return Row(work, measured, f"{ratio:.2f}×", f"≤ {target:g}×", ratio <= target)


def cpu_at_most(work: str, cost: Cost, other: Cost, target: float) -> Row:
    return ratio_at_most(work, f"CPU {seconds(cost.cpu_s)}; {seconds(other.cpu_s)}", cost.cpu_s / other.cpu_s, target)


def wall_at_most(work: str, wall_s: float, other_s: float, target: float) -> Row:
    return ratio_at_most(work, f"wall {seconds(wall_s)}; {seconds(other_s)}", wall_s / other_s, target)


def not_measured(work: str, reason: str) -> Row:
    return Row(work, reason, "", "", None)


def memory_at_most(work: str, measured: str, count: int, target: int) -> Row:
    return Row(work, measured, mebibytes(count), f"≤ {mebibytes(target)}", count <= target)


def table(rows: Sequence[Row]) -> str:
    lines = [["Work", "Measured", "Result", "Target", "Verdict"], ["---", "---", "--:", "--:", "---"]]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines + [row.cells() for row in rows])


def hardware() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    memory_gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / (1 << 30)
    kernel = platform.release().partition("-")[0]
    return f"{next(names, platform.machine())}, {core_count()} cores, {memory_gib:.0f} GiB, Linux {kernel}."
