"""Puts keys into random buckets, and counts those that find their bucket taken."""

import json
import random
import sys

params: dict[str, int] = json.load(sys.stdin)
chance = random.Random(params["seed"])
taken = {int(chance.random() * params["buckets"]) for _ in range(params["keys"])}
json.dump({"collisions": params["keys"] - len(taken)}, sys.stdout)
