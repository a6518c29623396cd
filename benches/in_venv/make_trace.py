"""make_trace.py PATH REQUESTS: Zipf(1.0) requests over a million random 64-bit keys. The file's name picks the layout."""

import importlib
import json
import os
import sys
from pathlib import Path
from typing import Any

# Imported by name, since it isn't installed where the type checker runs.
numpy = importlib.import_module("numpy")

KEYS = 1_000_000
CHUNK = 1_000_000
RECORD = [("time", "<u4"), ("key", "<u8"), ("size", "<u4"), ("next_use", "<i8")]
MEAN_GAP_US = 500
WRITE_SHARE = 0.02


def oracle_general(keys: Any) -> bytes:
    records = numpy.zeros(len(keys), dtype=RECORD)
    # With a size of 1 the peer's capacity in bytes is one in entries. No policy here reads the next use.
    records["key"], records["size"], records["next_use"] = keys, 1, -1
    return bytes(records.tobytes())


def sized(keys: Any) -> bytes:
    """Each key keeps one size, of 1,000 bytes on average."""
    return "".join(f"0,item:{key:016x},{100 + key % 1801}\n" for key in keys.tolist()).encode()


def timed(ranks: Any, start: int, generator: Any) -> bytes:
    """No two requests arrive at one instant, and every chunk starts after the one before has ended."""
    times = numpy.sort(generator.choice(len(ranks) * MEAN_GAP_US, len(ranks), replace=False)) + start * MEAN_GAP_US
    operations = numpy.where(generator.random(len(ranks)) < WRITE_SHARE, "set", "get")
    rows = zip(times.tolist(), operations.tolist(), ranks.tolist(), strict=True)
    return "".join(f"{time},{operation},{rank}\n" for time, operation, rank in rows).encode()


def main(path: Path, requests: int) -> None:
    generator = numpy.random.default_rng(0)
    keys = generator.integers(0, 1 << 64, KEYS, dtype=numpy.uint64)
    weights = numpy.cumsum(1 / numpy.arange(1, KEYS + 1))
    is_used = numpy.zeros(KEYS, dtype=bool)
    with path.open("wb") as file:
        file.write({"trace.bin": b"", "sized.csv": b"time,key,size\n", "timed.csv": b"time_us,op,key\n"}[path.name])
        for start in range(0, requests, CHUNK):
            ranks = numpy.searchsorted(weights, generator.random(min(CHUNK, requests - start)) * weights[-1])
            is_used[ranks] = True
            match path.name:
                case "sized.csv":
                    file.write(sized(keys[ranks]))
                case "timed.csv":
                    file.write(timed(ranks, start, generator))
                case _:
                    file.write(oracle_general(keys[ranks]))
        # Otherwise the system writes it out during the measurements.
        file.flush()
        os.fsync(file.fileno())
    print(json.dumps({"keys": int(is_used.sum())}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
