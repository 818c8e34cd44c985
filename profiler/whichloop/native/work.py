"""Say what kind of work a run of this process's instructions does."""

from __future__ import annotations

import platform
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from whichloop.native.instructions import BRANCH, SCALAR, Instruction, Proof
from whichloop.native.symbols import read_memory

if platform.machine() == "x86_64":
    from whichloop.native.x86 import decode
else:
    from whichloop.native.arm import decode

_LOOK_AHEAD = 32
_READ_BYTES = 128


class Work(NamedTuple):
    proof: Proof
    width: int
    multiplies: bool
    gathers: bool
    block_copy: bool
    scalable: bool


_decoded: dict[int, tuple[Instruction, int]] = {}


def instruction_at(address: int) -> Instruction:
    return _decode_at(address)[0]


def _decode_at(address: int) -> tuple[Instruction, int]:
    """With the address of the likely next one. What cannot be read is a branch to nowhere."""
    if address not in _decoded:
        if len(_decoded) > 200_000:
            _decoded.clear()
        for at, instruction, successor in decode(read_memory(address, _READ_BYTES), address):
            _decoded[at] = instruction, successor
            if instruction.branches or successor in _decoded:
                break
    return _decoded.get(address) or (BRANCH, 0)


def work_of(instructions: Sequence[Instruction]) -> Work:
    """Arithmetic decides; without any, the width of loads and stores does."""
    proof = max(each.proof for each in instructions)
    if proof == Proof.ARITHMETIC:
        widths = [each.width for each in instructions if each.proof == proof]
        scalars = widths.count(SCALAR)
        # Compilers pair pointer updates in one 128-bit register, so a tie with those is scalar.
        vector = len(widths) - scalars + (max(widths) > 128) > scalars
        width = _commonest(filter(None, widths)) if vector else SCALAR
        stores = any(each.proof == Proof.STORE for each in instructions)
        if width == 128 and stores and not any(each.fills_lanes for each in instructions):
            width = SCALAR  # one element, borrowing an instruction that only vectors have
    else:
        width = max(each.width for each in instructions)
    return Work(
        proof,
        width,
        any(each.multiplies for each in instructions),
        any(each.gathers for each in instructions),
        any(each.block_copy for each in instructions),
        any(each.scalable for each in instructions),
    )


@lru_cache(maxsize=65536)
def work_at(address: int) -> Work:
    """The work that a thread found at `address` is doing: that of the code it is about to run."""
    ahead: dict[int, Instruction] = {}
    while address and address not in ahead and len(ahead) < _LOOK_AHEAD:
        each, successor = _decode_at(address)
        ahead[address], address = each, successor
        if each.block_copy or (
            each.branches and any(seen.proof == Proof.ARITHMETIC for seen in ahead.values())
        ):
            break
    return work_of(list(ahead.values()))


def _commonest(widths: Iterable[int]) -> int:
    ordered = sorted(widths, reverse=True)
    return max(ordered, key=ordered.count)
