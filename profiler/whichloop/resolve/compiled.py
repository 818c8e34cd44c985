"""Name the compiled code in which samples found a thread, and say what it ran as."""

from __future__ import annotations

import os
import re
import sys
from array import array
from collections.abc import Iterable
from typing import NamedTuple

from whichloop import native
from whichloop.model.places import Stack, sites_of
from whichloop.native.elf import Library
from whichloop.native.evidence import Observation, Verdict
from whichloop.native.extensions import entry_points, plain_name
from whichloop.native.symbols import library_at
from whichloop.record.samples import RawSample
from whichloop.resolve.names import Modules, called_at, namespace

_FILE_ENDING = re.compile(r"(-[0-9a-f]{8})*(\.[\w-]+)*\.so[.\d]*$")
_THREAD_POOLS = ("libgomp", "libomp", "libiomp")
_WAITING_FOR_THREADS = "waiting for OpenMP's threads"
_WAITS_BUSILY = ("blas_thread_server", "wl_pool_spin", _WAITING_FOR_THREADS)
_MOST_REPEATS = 8


class Compiled(NamedTuple):
    library: str | None
    symbol: str | None

    @property
    def spins(self) -> bool:
        """Whether a thread found here has no work."""
        return self.symbol in _WAITS_BUSILY


TRACING = Compiled("whichloop", "tracing")


class CompiledNames:
    def __init__(self, modules: Modules) -> None:
        self._modules = modules
        self._entries: dict[str, dict[int, str]] = {}
        self._named: dict[int, Compiled] = {}

    def of(self, sample: RawSample, stack: Stack) -> Compiled:
        if sample.activity == "freeing":
            return Compiled("numpy", "freeing arrays")
        address = sample.caller - 1 if sample.caller else sample.pc
        if address not in self._named:
            self._named[address] = self._at(address, sample.pc)
        library, symbol = self._named[address]
        if (library or "").startswith(_THREAD_POOLS):
            return Compiled(library, _WAITING_FOR_THREADS)
        if symbol or not library:
            return Compiled(library, symbol)
        # Nameless code goes by the call through which Python entered it.
        called = (called_at(sites_of(stack)[1]) or "").rpartition(".")[2]
        if library_at(address):
            return Compiled(library, self._modules.member_of(library, called))
        return Compiled(library, called or None)

    def _at(self, address: int, pc: int) -> Compiled:
        if not address:
            return Compiled(None, None)
        if not (library := library_at(address)):
            return Compiled("numba" if "numba" in sys.modules else "(made at run time)", None)
        module = self._modules.name_of(library.path)
        if module in ("whichloop._recorder", "whichloop.native._observer"):
            return TRACING
        if library.start <= id(type) < library.end:  # the interpreter, in a system call
            entered = library_at(pc)
            name = entered.name_at(pc) if entered else None
            return Compiled("kernel", name and name.lstrip("_").removeprefix("libc_"))
        name = library.name_at(address) or self._entry(module, library, address)
        short = _FILE_ENDING.sub("", os.path.basename(library.path))
        return Compiled(module or short, name and plain_name(name))

    def _entry(self, module: str | None, library: Library, address: int) -> str | None:
        if module and module not in self._entries:
            self._entries[module] = entry_points(namespace(module))
        return self._entries.get(module or "", {}).get(library.start_of(address))


def sampled_verdict(
    samples: Iterable[RawSample], least: int, blas: bool = False
) -> tuple[Verdict, int]:
    """And the number of samples behind it. Fewer than `least` give none."""
    seen = [each for each in samples if each.activity == "computing" and each.pc]
    count = sum(each.count for each in seen)
    if count < least:
        return Verdict(), count
    addresses, weights = array("Q"), array("q")
    for each in seen:  # Samples count alike: the time between them says nothing of the code.
        repeats = min(each.count, _MOST_REPEATS)
        addresses.extend([each.pc] * repeats)
        weights.extend([1_000_000 * each.count // max(repeats, 1)] * repeats)
    observation = Observation(b"", False, bytes(16), addresses.tobytes(), weights.tobytes())
    return native.classify.classify([observation], blas=blas), count
