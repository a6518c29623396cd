"""Runs a lesson's blocks as a notebook would: `steps.py 3` prints what step-3.py gives after the two before it."""

# Running the lesson's code, whatever it raises, is all that this file is for.
# ruff: noqa: S102, BLE001

import ast
import contextlib
import io
import sys
import traceback
from pathlib import Path

names: dict[str, object] = {"__name__": "__main__"}


def run(step: int) -> None:
    """Like a prompt, it shows the value of a last expression."""
    file = f"step-{step}.py"
    block = ast.parse(Path(file).read_text(encoding="utf-8"), file)
    last = (
        block.body[-1:] if block.body and isinstance(block.body[-1], ast.Expr) else []
    )
    del block.body[len(block.body) - len(last) :]
    exec(compile(block, file, "exec"), names)
    exec(compile(ast.Interactive(last), file, "single"), names)


shown = int(sys.argv[1])
for earlier in range(1, shown):
    # An earlier block may be a fragment, or fail on purpose.
    with contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(Exception):
        run(earlier)
try:
    run(shown)
except Exception as error:
    sys.exit("".join(traceback.format_exception_only(error)).rstrip())
