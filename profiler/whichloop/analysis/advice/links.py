"""Which rows read what which others wrote, going by the calls in the ring."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whichloop.analysis.flow import Step, threads_of
from whichloop.model.data import Loop, Operand, Recorded
from whichloop.model.shapes import inputs_of


class Link(NamedTuple):
    writer: Loop
    reader: Loop
    position: int  # among the reader's array inputs
    times: int

    @property
    def operand(self) -> Operand:
        """What the reader took: the result, or a view of it."""
        arrays = [each for each in inputs_of(self.reader) if each.is_array]
        return arrays[self.position] if self.position < len(arrays) else Operand("")


class Links:
    def __init__(self, data: Recorded, row_of: list[Loop]) -> None:
        self._data, self.row_of = data, row_of

    @cached_property
    def threads(self) -> list[list[Step]]:
        return list(threads_of(self._data))

    def readers(self, row: Loop) -> list[Link]:
        return self._links[0].get(id(row), [])

    def writers(self, row: Loop) -> list[Link]:
        return self._links[1].get(id(row), [])

    def sizes(self, rows: Iterable[Loop]) -> np.ndarray:
        """The elements of each call of these rows, in order."""
        numbers = [number for row in rows for number in self._numbers[id(row)]]
        events = self._data.events
        return events["elements"][np.isin(events["loop"], numbers)]

    def unchanged(self, row: Loop, position: int) -> float:
        """The share of its calls that read this input from the same memory as an earlier call, with
        no op writing to it in between."""
        inputs = self._inputs[id(row), position]
        return 1 - len(set(inputs)) / len(inputs) if inputs else 0.0

    @cached_property
    def _numbers(self) -> dict[int, list[int]]:
        numbers = defaultdict(list)
        for number, row in enumerate(self.row_of):
            numbers[id(row)].append(number)
        return numbers

    @cached_property
    def _inputs(self) -> dict[tuple[int, int], list[tuple[int, int]]]:
        """For each row and position, the block of each call and when that was last written."""
        inputs = defaultdict(list)
        for steps in self.threads:
            written: dict[int, int] = {}
            for order, (number, writes, reads, *_) in enumerate(steps):
                for position, block in enumerate(reads):
                    if block:
                        state = block, written.get(block, -1)
                        inputs[id(self.row_of[number]), position].append(state)
                written[writes] = order
        return inputs

    @cached_property
    def _links(self) -> tuple[dict[int, list[Link]], dict[int, list[Link]]]:
        counts: Counter[tuple[int, int, int]] = Counter()
        first = [self._numbers[id(row)][0] for row in self.row_of]
        for steps in self.threads:
            writer: dict[int, int] = {}
            for number, writes, reads, *_ in steps:
                for position, block in enumerate(reads):
                    if block and block in writer:
                        counts[writer[block], first[number], position] += 1
                writer[writes] = first[number]
        by_writer, by_reader = defaultdict(list), defaultdict(list)
        for (made, read, position), times in counts.items():
            link = Link(self.row_of[made], self.row_of[read], position, times)
            by_writer[id(link.writer)].append(link)
            by_reader[id(link.reader)].append(link)
        return by_writer, by_reader
