"""What matters about a machine instruction, in terms that suit every architecture."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

SCALAR = 0  # as a width; the others are in bits


class Proof(IntEnum):
    """How well an instruction shows the width at which data is worked on."""

    NONE = 0  # counting and branching
    LOAD = 1  # data, or only the loop's arguments
    STORE = 2
    ARITHMETIC = 3


class Instruction(NamedTuple):
    proof: Proof = Proof.NONE
    width: int = SCALAR
    fills_lanes: bool = False  # puts several elements in a register, or takes them from one
    multiplies: bool = False
    gathers: bool = False
    block_copy: bool = False  # as "rep movs": the CPU decides the width
    scalable: bool = False  # SVE, whose width is the CPU's
    branches: bool = False


# An instruction's address, what it is, and the likely next one: 0 where the code does not tell.
Decoded = tuple[int, Instruction, int]

BRANCH = Instruction(branches=True)


def likely_successor(address: int, size: int, target: int, is_conditional: bool) -> int:
    """Of a branch. One that leads back closes a loop, and so is mostly taken."""
    return address + size if is_conditional and target > address else target
