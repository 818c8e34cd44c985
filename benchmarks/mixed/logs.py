"""Parse, count and archive a web server's log, in plain Python."""

import collections
import gzip
import json
import random
import re
import tempfile
import time

ENTRY = re.compile(r'(\S+) "(\w+) (\S+)" (\d+) (\d+)')


def make_lines(count=120_000):
    random.seed(0)
    paths = [f"/item/{number}" for number in range(3000)]
    return [
        f'client{random.randrange(500)} "GET {random.choice(paths)}" 200 {random.randrange(9999)}'
        for _ in range(count)
    ]


def main():
    lines = make_lines()
    entries = [ENTRY.match(line).groups() for line in lines]
    sizes = collections.defaultdict(int)
    for entry in entries:
        sizes[entry[2]] += int(entry[4])
    ordered = sorted(entries, key=lambda entry: (entry[0], entry[2]))
    text = json.dumps(ordered)
    packed = gzip.compress(text.encode(), 9)
    time.sleep(0.15)  # as for a server's answer
    with tempfile.TemporaryFile() as file:
        for _ in range(100):
            file.write(packed)
    return len(sizes)
