"""The functions and imports of a loaded ELF file.

NumPy views its tables where they lie: parsing 10,000 symbols one by one would take 0.3 s.
"""

from __future__ import annotations

import mmap
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from whichloop.native.demangle import demangle

_HEADER = np.dtype(
    [("magic", "S5"), ("", "V27"), ("segments_at", "u8"), ("sections_at", "u8"), ("", "V8"),
     ("segments", "u2"), ("", "V2"), ("sections", "u2"), ("section_names", "u2")]
)  # fmt: skip
_SEGMENT = np.dtype(
    [("type", "u4"), ("flags", "u4"), ("offset", "u8"), ("address", "u8"), ("", "V8"),
     ("file_size", "u8"), ("size", "u8"), ("", "V8")]
)  # fmt: skip
_SECTION = np.dtype(
    [("name", "u4"), ("type", "u4"), ("flags", "u8"), ("address", "u8"), ("offset", "u8"),
     ("size", "u8"), ("link", "u4"), ("", "V20")]
)  # fmt: skip
_SYMBOL = np.dtype(
    [("name", "u4"), ("info", "u1"), ("", "V1"), ("section", "u2"), ("value", "u8"), ("size", "u8")]
)  # fmt: skip
_RELOCATION = np.dtype([("slot", "u8"), ("info", "u8"), ("addend", "i8")])
_MAGIC_64 = b"\x7fELF\x02"
_PT_LOAD, _PT_GNU_EH_FRAME = 1, 0x6474E550
_SHT_SYMTAB, _SHT_RELA, _SHT_DYNSYM = 2, 4, 11
_STT_FUNC = 2
_USUAL_UNWIND_ENCODING = b"\x01\x1b\x03\x3b"  # pairs of 32-bit offsets from the table's header

_Fields = dict[str, int]


class Library:
    """Raises OSError or ValueError if the file cannot be read."""

    def __init__(self, path: str, start: int) -> None:
        self.path = path
        self.start = start
        with open(path, "rb") as file:
            self._image = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        if self._image[: len(_MAGIC_64)] != _MAGIC_64:
            raise ValueError(f"{path} is no 64-bit ELF file")
        (self._header,) = self._records(_HEADER, 1, 0)
        self._segments, self._sections = (
            self._records(dtype, self._header[table], self._header[f"{table}_at"])
            for dtype, table in ((_SEGMENT, "segments"), (_SECTION, "sections"))
        )
        loads = [each for each in self._segments if each["type"] == _PT_LOAD]
        self._bias = start - (loads[0]["address"] & -mmap.PAGESIZE)
        self.end = self._bias + max(each["address"] + each["size"] for each in loads)

    def name_at(self, address: int) -> str | None:
        """The function that contains `address`."""
        starts, ends, names = self._functions
        offset = address - self._bias
        at = int(starts.searchsorted(offset, "right")) - 1
        return demangle(self._text(names[at])) if at >= 0 and offset < ends[at] else None

    def is_stub(self, address: int) -> bool:
        """Whether `address` is in a procedure linkage table."""
        return any(0 <= address - start < size for start, size in self._stubs)

    @cached_property
    def _stubs(self) -> list[tuple[int, int]]:
        names = self._sections[self._header["section_names"]]["offset"] if self._sections else 0
        tables = [s for s in self._sections if self._text(names + s["name"]).startswith(".plt")]
        return [(self._bias + each["address"], each["size"]) for each in tables]

    def start_of(self, address: int) -> int:
        """Where the function that contains `address` starts, even if stripped; 0 if not known."""
        at = int(self._unwound.searchsorted(address, "right"))
        return int(self._unwound[at - 1]) if at else 0

    @cached_property
    def _unwound(self) -> NDArray[np.int64]:
        """The start of each function, from the sorted table that unwinders search."""
        for each in self._segments:
            if each["type"] == _PT_GNU_EH_FRAME:
                words = np.frombuffer(self._image, "i4", each["file_size"] // 4, each["offset"])
                if words[:1].tobytes() == _USUAL_UNWIND_ENCODING:
                    return words[3::2].astype(np.int64) + (self._bias + each["address"])
        return np.empty(0, np.int64)

    @cached_property
    def imports(self) -> dict[int, str]:
        """The address of each GOT slot, with the name of the symbol that it is bound to."""
        slots = {}
        for section in self._sections:
            if section["type"] == _SHT_RELA and section["link"]:
                names = self._names(self._sections[section["link"]])
                entries = self._view(section, _RELOCATION)
                for slot, info, _ in entries[entries["info"] >> 32 != 0].tolist():
                    slots[self._bias + slot] = self._text(names[info >> 32])
        return slots

    def exports(self) -> list[tuple[int, int, str]]:
        """The start, size and name of each function that others can call, in order of address."""
        found = []
        for table in (each for each in self._sections if each["type"] == _SHT_DYNSYM):
            entries = self._view(table, _SYMBOL)[["info", "value", "size"]].tolist()
            for (info, start, size), name in zip(entries, self._names(table), strict=True):
                if info & 15 == _STT_FUNC and start:
                    found.append((self._bias + start, size, self._text(name)))
        return sorted(found)

    @cached_property
    def _functions(self) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
        tables = [each for each in self._sections if each["type"] in (_SHT_SYMTAB, _SHT_DYNSYM)]
        if not tables:
            return np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.int64)
        table = max(tables, key=lambda section: section["size"])
        entries = self._view(table, _SYMBOL)
        # Assembly often declares no size. A table of all functions shows where the next one starts.
        can_end = entries["value"] if table["type"] == _SHT_SYMTAB else entries["size"]
        kept = np.flatnonzero((entries["info"] & 15 == _STT_FUNC) & (can_end != 0))
        kept = kept[np.lexsort((entries["size"][kept] != 0, entries["value"][kept]))]
        starts, sizes = (entries[field][kept].astype(np.int64) for field in ("value", "size"))
        is_followed = entries["section"][kept] == np.roll(entries["section"][kept], -1)
        ends = np.where((sizes == 0) & is_followed, np.roll(starts, -1), starts + sizes)
        return starts, ends, self._names(table)[kept]

    def _records(self, dtype: np.dtype[np.void], count: int, offset: int) -> list[_Fields]:
        rows = np.frombuffer(self._image, dtype, count, offset).tolist()
        return [dict(zip(dtype.names or (), row, strict=True)) for row in rows]

    def _view(self, section: _Fields, dtype: np.dtype[np.void]) -> NDArray[np.void]:
        count = section["size"] // dtype.itemsize
        return np.frombuffer(self._image, dtype, count, section["offset"])

    def _names(self, table: _Fields) -> NDArray[np.int64]:
        """The file offset of each symbol's name."""
        offsets = self._view(table, _SYMBOL)["name"].astype(np.int64)
        return offsets + self._sections[table["link"]]["offset"]

    def _text(self, offset: int) -> str:
        return self._image[offset : self._image.find(b"\0", offset)].decode(errors="replace")
