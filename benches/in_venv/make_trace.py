"""make_trace.py PATH REQUESTS: Zipf(1.0) requests over a million random 64-bit keys, as an oracle-general file."""

import importlib
import json
import os
import sys

KEYS = 1_000_000
CHUNK = 1_000_000
RECORD = [("time", "<u4"), ("key", "<u8"), ("size", "<u4"), ("next_use", "<i8")]


def main(path: str, requests: int) -> None:
    # Imported by name, since it isn't installed where the type checker runs.
    numpy = importlib.import_module("numpy")
    generator = numpy.random.default_rng(0)
    keys = generator.integers(0, 1 << 64, KEYS, dtype=numpy.uint64)
    weights = numpy.cumsum(1 / numpy.arange(1, KEYS + 1))
    is_used = numpy.zeros(KEYS, dtype=bool)
    with open(path, "wb") as file:
        for start in range(0, requests, CHUNK):
            ranks = numpy.searchsorted(weights, generator.random(min(CHUNK, requests - start)) * weights[-1])
            is_used[ranks] = True
            records = numpy.zeros(len(ranks), dtype=RECORD)
            # With a size of 1 the peer's capacity in bytes is one in entries. No policy here reads the next use.
            records["key"], records["size"], records["next_use"] = keys[ranks], 1, -1
            file.write(records.tobytes())
        # Otherwise the system writes it out during the measurements.
        file.flush()
        os.fsync(file.fileno())
    print(json.dumps({"keys": int(is_used.sum())}))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
