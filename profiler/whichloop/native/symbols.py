"""Name the function and library that hold a code address of this process."""

from __future__ import annotations

import ctypes
import mmap
import os
import re
import sys
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from elftools.common.exceptions import ELFError
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from numpy._core import _multiarray_umath
from numpy.typing import NDArray

# pyelftools finds the tables, and NumPy views them: parsing 10,000 entries one by one takes 0.3 s.
_SYMBOL = np.dtype(
    [("name", "u4"), ("info", "u1"), ("other", "u1"), ("section", "u2"), ("value", "u8"),
     ("size", "u8")]
)  # fmt: skip
_RELOCATION = np.dtype([("slot", "u8"), ("info", "u8"), ("addend", "i8")])
_STT_FUNC = 2
_USUAL_UNWIND_ENCODING = b"\x01\x1b\x03\x3b"  # pairs of 32-bit offsets from the table's header


class Symbol(NamedTuple):
    name: str | None  # missing in stripped code
    library: str | None  # missing in code that was compiled at run time


class Library:
    """A loaded ELF file. Raises OSError or ELFError if it cannot be read."""

    def __init__(self, path: str, start: int) -> None:
        self.path = path
        self.start = start
        with open(path, "rb") as file:
            self._image = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        elf = ELFFile(self._image)  # type: ignore[arg-type]
        if elf.elfclass != 64:
            raise ELFError("not a 64-bit file")
        # Headers alone: making pyelftools' objects would parse whole hash tables.
        self._image.seek(elf["e_phoff"])
        self._segments = [
            elf.structs.Elf_Phdr.parse_stream(elf.stream) for _ in range(elf["e_phnum"])
        ]
        loads = [s for s in self._segments if s.p_type == "PT_LOAD"]
        self._bias = start - (loads[0].p_vaddr & -mmap.PAGESIZE)
        self.end = self._bias + max(s.p_vaddr + s.p_memsz for s in loads)
        self._image.seek(elf["e_shoff"])
        self._sections = [
            elf.structs.Elf_Shdr.parse_stream(elf.stream) for _ in range(elf["e_shnum"])
        ]

    def name_at(self, address: int) -> str | None:
        """The function that contains `address`."""
        starts, ends, names = self._functions
        offset = address - self._bias
        at = int(starts.searchsorted(offset, "right")) - 1
        return _demangle(self._text(names[at])) if at >= 0 and offset < ends[at] else None

    def is_stub(self, address: int) -> bool:
        """Whether `address` is in a procedure linkage table: code made of equal entries."""
        return any(0 <= address - start < size for start, size in self._stubs)

    @cached_property
    def _stubs(self) -> list[tuple[int, int]]:
        tables = [s for s in self._sections if s.sh_flags & SH_FLAGS.SHF_EXECINSTR and s.sh_entsize]
        return [(self._bias + each.sh_addr, each.sh_size) for each in tables]

    def start_of(self, address: int) -> int:
        """Where the function that contains `address` starts, even if stripped; 0 if not known."""
        at = int(self._unwound.searchsorted(address, "right"))
        return int(self._unwound[at - 1]) if at else 0

    @cached_property
    def _unwound(self) -> NDArray[np.int64]:
        """The start of each function, from the sorted table that unwinders search."""
        for segment in self._segments:
            if segment.p_type == "PT_GNU_EH_FRAME":
                words = np.frombuffer(self._image, "i4", segment.p_filesz // 4, segment.p_offset)
                if words[:1].tobytes() == _USUAL_UNWIND_ENCODING:
                    return words[3::2].astype(np.int64) + (self._bias + segment.p_vaddr)
        return np.empty(0, np.int64)

    @cached_property
    def imports(self) -> dict[int, str]:
        """The address of each GOT slot, with the name of the symbol that it is bound to."""
        slots = {}
        for section in self._sections:
            if section.sh_type == "SHT_RELA" and section.sh_link:
                symbols = self._sections[section.sh_link]
                names = self._names(symbols)
                entries = self._view(section, _RELOCATION)
                for slot, info, _ in entries[entries["info"] >> 32 != 0].tolist():
                    slots[self._bias + slot] = self._text(names[info >> 32])
        return slots

    @cached_property
    def _functions(self) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
        tables = [s for s in self._sections if s.sh_type in ("SHT_SYMTAB", "SHT_DYNSYM")]
        if not tables:
            return np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.int64)
        table = max(tables, key=lambda section: section.sh_size)
        entries = self._view(table, _SYMBOL)
        kept = np.flatnonzero((entries["info"] & 15 == _STT_FUNC) & (entries["size"] != 0))
        kept = kept[entries["value"][kept].argsort(kind="stable")]
        starts = entries["value"][kept].astype(np.int64)
        return starts, starts + entries["size"][kept].astype(np.int64), self._names(table)[kept]

    def _view(self, section: Any, dtype: np.dtype[np.void]) -> NDArray[np.void]:
        count = section.sh_size // dtype.itemsize
        return np.frombuffer(self._image, dtype, count, section.sh_offset)

    def _names(self, table: Any) -> NDArray[np.int64]:
        """The file offset of each symbol's name."""
        offsets = self._view(table, _SYMBOL)["name"].astype(np.int64)
        return offsets + int(self._sections[table.sh_link].sh_offset)

    def _text(self, offset: int) -> str:
        return self._image[offset : self._image.find(b"\0", offset)].decode(errors="replace")


class _DlInfo(ctypes.Structure):
    _fields_ = (
        ("file", ctypes.c_char_p),
        ("start", ctypes.c_void_p),
        ("symbol", ctypes.c_char_p),
        ("address", ctypes.c_void_p),
    )


_libraries: list[Library] = []


@cache
def _process() -> ctypes.CDLL:
    return ctypes.CDLL(None)


def library_at(address: int) -> Library | None:
    """The ELF file that is loaded at `address`."""
    for library in _libraries:
        if library.start <= address < library.end:
            return library
    info = _DlInfo()
    if sys.platform != "linux" or not _process().dladdr(
        ctypes.c_void_p(address), ctypes.byref(info)
    ):
        return None
    path = info.file.decode(sys.getfilesystemencoding(), "surrogateescape")
    # The loader calls the main program by argv[0], which need not be a path to it.
    is_program = path == sys.orig_argv[0] if sys.orig_argv else False
    try:
        library = Library(sys.executable if is_program else path, info.start)
    except (OSError, ValueError, ELFError):
        return None
    _libraries.append(library)
    return library


@lru_cache(maxsize=65536)
def symbol_at(address: int) -> Symbol:
    """The function that contains `address`, and the path of its library."""
    library = library_at(address)
    return Symbol(library.name_at(address), library.path) if library else Symbol(None, None)


def load_numpy_symbols() -> None:
    """Read the table that nearly every profile needs, so that forked workers inherit it."""
    entry = ctypes.CDLL(_multiarray_umath.__file__).PyInit__multiarray_umath
    target_of(symbol_at(ctypes.cast(entry, ctypes.c_void_p).value or 0).name)


def read_memory(address: int, size: int) -> bytes:
    """As many of these bytes as are mapped.

    The kernel copies them, so code that was compiled at run time and freed cannot crash us. A pipe
    does that for any user, whereas /proc/self/mem is closed to a process that has changed its own.
    """
    source, sink = os.pipe()
    try:
        first = min(size, -address % mmap.PAGESIZE or size)  # a write that faults copies nothing
        count = 0
        for start, length in ((address, first), (address + first, size - first)):
            if _process().write(sink, ctypes.c_void_p(start), ctypes.c_size_t(length)) != length:
                break
            count += length
        return os.read(source, count) if count else b""
    finally:
        os.close(source)
        os.close(sink)


@cache
def _target_pattern() -> re.Pattern[str]:
    one = "|".join(sorted(_multiarray_umath.__cpu_dispatch__, key=len, reverse=True)) or "(?!)"
    return re.compile(rf"_((?:{one})(?:__(?:{one}))*)(?!\w)")


def target_of(symbol_name: str | None) -> str:
    """The CPU target that NumPy compiled a function for, which it appends to the name."""
    found = _target_pattern().search(symbol_name or "")
    return found[1] if found else "baseline"


@cache
def _demangler() -> Any:
    # NumPy links the C++ runtime, so looking through NumPy finds it wherever it is installed.
    function = getattr(ctypes.CDLL(_multiarray_umath.__file__), "__cxa_demangle", None)
    if function:
        function.restype = ctypes.c_void_p
    return function


@lru_cache(maxsize=4096)
def _demangle(name: str) -> str:
    """The name without parameters, template arguments or a compiler's ".isra.0"."""
    name = name.partition(".")[0] or name
    if not name.startswith("_Z") or not _demangler():
        return name
    pointer = _demangler()(name.encode(), None, None, ctypes.byref(ctypes.c_int()))
    if not pointer:
        return name
    text = ctypes.string_at(pointer).decode().replace("(anonymous namespace)::", "")
    _process().free(ctypes.c_void_p(pointer))
    count = 1
    while count:
        text, count = re.subn(r"<[^<>()]*>|\([^<>()]*\)", "", text)
    return text.removesuffix(" const").split()[-1]
