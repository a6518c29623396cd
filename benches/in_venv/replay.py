"""replay.py TRACE EVICTION CAPACITY HASHPOWER: one point on libCacheSim, timed from opening the trace."""

import importlib
import json
import sys
import time

CLASSES = {"lru": "LRU", "fifo": "FIFO", "sieve": "Sieve", "s3fifo": "S3FIFO", "arc": "ARC"}


def main(path: str, eviction: str, capacity: str, hashpower: str) -> None:
    # Imported by name, since it isn't installed where the type checker runs.
    peer = importlib.import_module("libcachesim")
    start = time.process_time()
    if path.endswith(".csv"):
        layout = peer.ReaderInitParam(has_header=True, has_header_set=True, obj_id_is_num=False, obj_id_is_num_set=True)
        layout.time_field, layout.obj_id_field, layout.obj_size_field = 1, 2, 3
        reader = peer.TraceReader(path, peer.TraceType.CSV_TRACE, layout)
    else:
        reader = peer.TraceReader(path, peer.TraceType.ORACLE_GENERAL_TRACE)
    cache = getattr(peer, CLASSES[eviction])(int(capacity), hashpower=int(hashpower))
    miss_ratio, _ = cache.process_trace(reader)
    cpu_s = time.process_time() - start
    print(json.dumps({"cpu_s": cpu_s, "miss_ratio": miss_ratio}))


if __name__ == "__main__":
    main(*sys.argv[1:])
