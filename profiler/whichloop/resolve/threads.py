"""Give each thread of a recording a name of its own."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from whichloop.record.raw import RawRow
from whichloop.record.samples import RawSample


class ThreadNames:
    def __init__(self, samples: Iterable[RawSample]) -> None:
        # A thread's first samples may be from before it had its name.
        self._sampled = {each.thread: each.thread_name for each in samples if each.thread_name}
        self._by_serial: dict[int, str] = {}
        self._by_id: dict[int | None, str] = {}
        self._namesakes: Counter[str] = Counter()

    def of_row(self, row: RawRow) -> str:
        if row.thread not in self._by_serial:
            self._by_serial[row.thread] = self._by_id[row.native_thread] = self._new(
                row.thread_name
            )
        return self._by_serial[row.thread]

    def of_id(self, native_id: int) -> str:
        if native_id not in self._by_id:
            self._by_id[native_id] = self._new(self._sampled.get(native_id))
        return self._by_id[native_id]

    def _new(self, name: str | None) -> str:
        name = name or "native thread"
        self._namesakes[name] += 1
        return name if self._namesakes[name] == 1 else f"{name} #{self._namesakes[name]}"
