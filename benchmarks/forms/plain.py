"""Plain Python: lists, dicts, text and the standard library."""

import collections
import copy
import datetime
import heapq
import random
import re
import statistics

draw = random.Random(0)
WORDS = ["".join(draw.choices("abcdefgh", k=draw.randint(2, 7))) for _ in range(4000)]
TEXTS = [" ".join(draw.choices(WORDS, k=200)) for _ in range(1500)]
NUMBERS = [draw.random() for _ in range(200_000)]


def stop_words_in_a_list():
    counts = collections.Counter()
    stop = WORDS[:400]
    yield "algorithm"
    for text in TEXTS[:300]:
        counts.update(word for word in re.findall(r"\w+", text) if word not in stop)


def stop_words_in_a_set():
    stop = set(WORDS[:400])
    yield "not algorithm"
    return [word for text in TEXTS * 3 for word in text.split() if word not in stop]


def list_for_a_queue():
    queue = list(range(60_000))
    yield "algorithm"
    while queue:
        queue.pop(0)


def short_list_for_a_queue():
    window, total = [0.0] * 5, 0
    yield "not algorithm"
    for number in NUMBERS * 3:
        window.append(number)
        total += number - window.pop(0)


def deleting_the_first():
    queue = list(range(60_000))
    yield "algorithm"
    while queue:
        del queue[0]


def nearest_of_those_left():
    distances = dict(enumerate(NUMBERS[:3000]))
    yield "algorithm"
    while distances:
        del distances[min(distances, key=distances.get)]


def largest_while_it_shrinks():
    left, found = NUMBERS[:4000], []
    yield "not repeated-work"
    while left:
        found.append((max(left), left.pop()))


def heap_of_those_left():
    heap = sorted(NUMBERS)
    yield "not algorithm"
    while heap:
        heapq.heappop(heap)


def list_made_anew():
    found = []
    yield "growing-array"
    for number in NUMBERS[:15_000]:
        found = found + [number]  # noqa: RUF005


def total_made_anew():
    total = 0
    yield "not growing-array"
    for number in NUMBERS * 20:
        total = total + number


def flattened_by_sum():
    rows = [[number] * 3 for number in NUMBERS[:8000]]
    yield "growing-array"
    return sum(rows, [])  # noqa: RUF017


def mean_for_each_item():
    values = NUMBERS[:6000]
    yield "repeated-work"
    return [value - sum(values) / len(values) for value in values]


def deep_copy_in_each_step():
    state = {"weights": NUMBERS[:300], "names": WORDS[:100]}
    yield "python-loop"
    for step in range(1500):
        copy.deepcopy(state)["weights"][0] = step


def deviation_of_each_window():
    yield "python-loop"
    return [statistics.stdev(NUMBERS[i : i + 2000]) for i in range(100)]


def dates_of_a_log():
    stamps = [f"2020-01-{i % 28 + 1:02}" for i in range(40_000)]
    yield "python-loop"
    return [datetime.datetime.strptime(each, "%Y-%m-%d") for each in stamps]
