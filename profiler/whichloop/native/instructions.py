"""Decode x86-64 code of this process, and say what kind of work a run of instructions does."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

import iced_x86 as iced
from iced_x86 import FlowControl, OpKind, Register

from whichloop.native.symbols import read_memory

SCALAR = 0  # as a width; the others are 128, 256 and 512 bits

# Scalar code copies, negates and selects with these too, so on xmm registers they prove nothing.
_MOVE_OR_LOGIC = re.compile(
    r"v?(p?(mov|and|or|xor|blend|shuf|unpck|ins|extr|broadcast|perm|align|maskmov)|lddqu|pternlog)"
)
_X87_ARITHMETIC = re.compile(r"f(i?(add|sub|mul|div)|u?com|sqrt|abs|chs|yl2x|2xm1|prem|patan|rnd)")
_JOINS_LANES = re.compile(r"v?(p?(ins|unpck|shuf|extr)|movh|movlh)")
_MULTIPLIES = re.compile(r"v?(mul[sp][sd]|fn?m(add|sub))")
_NO_ACCESS = re.compile(r"lea|nop|prefetch|v?(ld|st)mxcsr|fn?(ld|st)(cw|sw|env)|call|jmp")
_ONLY_READS = re.compile(r"cmp|test|bt$|push|i?div|i?mul|fi?ld")
_LOOK_AHEAD = 32


class Proof(IntEnum):
    """How well an instruction shows the width at which data is worked on."""

    NONE = 0  # counting and branching
    LOAD = 1  # data, or only the loop's arguments
    STORE = 2
    ARITHMETIC = 3


class Instruction(NamedTuple):
    proof: Proof
    width: int
    fills_lanes: bool  # puts several elements in a register, or takes them from one
    multiplies: bool
    gathers: bool
    block_copy: bool  # "rep movs": the CPU decides the width
    branches: bool
    successor: int  # the likely next instruction; 0 where the code does not tell


class Work(NamedTuple):
    proof: Proof
    width: int
    multiplies: bool
    gathers: bool
    block_copy: bool


_UNREADABLE = Instruction(Proof.NONE, SCALAR, False, False, False, False, True, 0)
_decoded: dict[int, Instruction] = {}
_formatter = iced.Formatter(iced.FormatterSyntax.INTEL)


def instruction_at(address: int) -> Instruction:
    if address not in _decoded:
        if len(_decoded) > 200_000:
            _decoded.clear()
        for each in iced.Decoder(64, read_memory(address, 256), ip=address):
            if each.is_invalid:
                break
            found = _decoded[each.ip] = _describe(each)
            if found.branches or each.next_ip in _decoded:
                break
    return _decoded.get(address) or _UNREADABLE


def work_of(instructions: Sequence[Instruction]) -> Work:
    """Arithmetic decides; without any, the width of loads and stores does."""
    proof = max(each.proof for each in instructions)
    if proof == Proof.ARITHMETIC:
        widths = [each.width for each in instructions if each.proof == proof]
        scalars = widths.count(SCALAR)
        # Compilers pair pointer updates in one xmm register, so a tie with those is scalar.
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
    )


@lru_cache(maxsize=65536)
def work_at(address: int) -> Work:
    """The work that a thread found at `address` is doing: that of the code it is about to run."""
    ahead: dict[int, Instruction] = {}
    while address and address not in ahead and len(ahead) < _LOOK_AHEAD:
        each = ahead[address] = instruction_at(address)
        address = each.successor
        if each.block_copy or (
            each.branches and any(seen.proof == Proof.ARITHMETIC for seen in ahead.values())
        ):
            break
    return work_of(list(ahead.values()))


def _commonest(widths: Iterable[int]) -> int:
    ordered = sorted(widths, reverse=True)
    return max(ordered, key=ordered.count)


def _describe(each: iced.Instruction) -> Instruction:
    flow = each.flow_control
    if flow == FlowControl.UNCONDITIONAL_BRANCH or (
        flow == FlowControl.CONDITIONAL_BRANCH and each.near_branch_target <= each.ip
    ):
        successor = each.near_branch_target
    else:
        successor = (
            each.next_ip if flow in (FlowControl.NEXT, FlowControl.CONDITIONAL_BRANCH) else 0
        )
    block_copy = each.is_string_instruction and each.has_rep_prefix
    name = _formatter.format_mnemonic(each, iced.FormatMnemonicOptions.NO_PREFIXES)
    kinds = [each.op_kind(i) for i in range(each.op_count)]
    size = iced.MemorySizeInfo(each.memory_size)  # of the operand, be it in memory or a register
    moves_data = OpKind.MEMORY in kinds and not _NO_ACCESS.match(name) and _addresses_data(each)
    arithmetic = _arithmetic_width(each, name, kinds, size)
    if arithmetic is not None:
        proof, width = Proof.ARITHMETIC, arithmetic
    elif moves_data or block_copy:
        stores = block_copy or (kinds[0] == OpKind.MEMORY and not _ONLY_READS.match(name))
        proof = Proof.STORE if stores else Proof.LOAD
        width = 8 * size.size if size.size in (16, 32, 64) else SCALAR
    else:
        proof, width = Proof.NONE, SCALAR
    fills_lanes = (moves_data and size.size >= 16) or bool(_JOINS_LANES.match(name))
    multiplies, branches = bool(_MULTIPLIES.match(name)), flow != FlowControl.NEXT
    return Instruction(
        proof, width, fills_lanes, multiplies, each.is_vsib, block_copy, branches, successor
    )


def _arithmetic_width(
    each: iced.Instruction, name: str, kinds: list[Any], size: iced.MemorySizeInfo
) -> int | None:
    registers = [each.op_register(i) for i, kind in enumerate(kinds) if kind == OpKind.REGISTER]
    width = max(map(_vector_bits, registers), default=0)
    if not width:
        return SCALAR if _X87_ARITHMETIC.match(name) else None
    if not _MOVE_OR_LOGIC.match(name):
        one_lane = 0 < size.size <= 8 and not (size.is_packed or size.is_broadcast or each.is_vsib)
        return SCALAR if one_lane and width == 128 else width
    sets_up = "mov" in name or "broadcast" in name or registers == registers[:1] * len(kinds)
    return width if width > 128 and not sets_up else None


def _vector_bits(register: Any) -> int:
    info = iced.RegisterInfo(register)
    return 8 * info.size if info.size >= 16 and iced.RegisterExt.is_vector_register(register) else 0


def _addresses_data(each: iced.Instruction) -> bool:
    """Whether a memory operand is other than a local variable, a constant or a thread's own."""
    local = each.memory_base == Register.RSP or (
        each.memory_base == Register.RBP
        and not each.memory_index
        and each.memory_displacement >> 63
    )
    return not (local or each.is_ip_rel_memory_operand or each.memory_segment == Register.FS)
