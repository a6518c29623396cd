"""simpy_service.py TRACE SETTINGS: the `service` model on SimPy, under LRU, timed from opening the trace.

It is written as SimPy models are: each read and each load is a process, and the store is a resource.
"""

import csv
import importlib
import json
import math
import sys
import time
from collections import Counter, OrderedDict
from collections.abc import Generator, Iterator
from typing import Any

# Imported by name, since it isn't installed where the type checker runs.
simpy = importlib.import_module("simpy")

Process = Generator[Any, Any, None]

# Requests arrive this far into their microsecond, so that the loads which end in it come first.
LATE = 0.5
COUNTS = ["writes", "hits", "misses", "coalesced", "expired_hits", "stale_reads", "refreshes", "store_reads"]


class Service:
    def __init__(self, settings: dict[str, int]) -> None:
        self.capacity, self.coalesce = settings["capacity"], settings["coalesce"]
        self.load_time = settings["load_ms"] * 1000
        self.lifetime, self.stale_period = settings["ttl_s"] * 1_000_000, settings["stale_s"] * 1_000_000
        self.clock = simpy.Environment()
        self.store = simpy.Resource(self.clock, settings["store_slots"])
        self.versions: Counter[str] = Counter()
        self.entries: OrderedDict[str, tuple[int, int]] = OrderedDict()
        """Each key's version and end, least recently used first."""
        self.loads: dict[str, list[Any]] = {}
        self.counts = dict.fromkeys(COUNTS, 0)
        self.waits: list[int] = []

    def arrive(self, requests: Iterator[list[str]]) -> Process:
        for arrival, operation, key in requests:
            yield self.clock.timeout(int(arrival) + LATE - self.clock.now)
            if operation == "set":
                self.counts["writes"] += 1
                self.versions[key] += 1
                self.entries.pop(key, None)
            else:
                self.clock.process(self.read(key))

    def read(self, key: str) -> Process:
        arrival = int(self.clock.now)
        entry = self.entries.pop(key, None)
        if entry is not None and arrival < entry[1] + self.stale_period:
            self.entries[key] = entry
            self.hit(key, entry[0], arrival >= entry[1])
        else:
            self.counts["misses"] += 1
            if self.coalesce and key in self.loads:
                self.counts["coalesced"] += 1
                yield self.loads[key][0]
            else:
                yield self.start_load(key)
        self.waits.append(int(self.clock.now) - arrival)

    def hit(self, key: str, version: int, has_expired: bool) -> None:
        self.counts["hits"] += 1
        self.counts["stale_reads"] += version < self.versions[key]
        self.counts["expired_hits"] += has_expired
        if has_expired and key not in self.loads:
            self.counts["refreshes"] += 1
            self.start_load(key)

    def start_load(self, key: str) -> Any:
        self.counts["store_reads"] += 1
        load = self.clock.process(self.load(key))
        self.loads.setdefault(key, []).append(load)
        return load

    def load(self, key: str) -> Process:
        with self.store.request() as slot:
            yield slot
            version = self.versions[key]
            yield self.clock.timeout(self.load_time - self.clock.now % 1)
        self.loads[key].pop(0)
        if not self.loads[key]:
            del self.loads[key]
        self.entries.pop(key, None)
        self.entries[key] = (version, int(self.clock.now) + self.lifetime)
        if len(self.entries) > self.capacity:
            self.entries.popitem(last=False)


def main(path: str, settings: str) -> None:
    start = time.process_time()
    service = Service(json.loads(settings))
    with open(path, newline="") as file:
        requests = csv.reader(file)
        next(requests)
        service.clock.process(service.arrive(requests))
        service.clock.run()
    waits = sorted(service.waits)
    ranks = {"p50_ms": 500, "p99_ms": 990, "p999_ms": 999, "max_ms": 1000}
    times = {name: waits[math.ceil(len(waits) * rank / 1000) - 1] / 1000 for name, rank in ranks.items()}
    print(json.dumps({"cpu_s": time.process_time() - start, "reads": len(waits), **service.counts, **times}))


if __name__ == "__main__":
    main(*sys.argv[1:])
