"""Decode x86-64 code. It reads capstone's text, which costs a tenth of its operand objects."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

import capstone

from whichloop.native.instructions import (
    BRANCH,
    SCALAR,
    Decoded,
    Instruction,
    Proof,
    likely_successor,
)

# Scalar code copies, negates and selects with these too, so on xmm registers they prove nothing.
_MOVE_OR_LOGIC = re.compile(
    r"v?(p?(mov|and|or|xor|blend|shuf|unpck|ins|extr|broadcast|perm|align|maskmov)|lddqu|pternlog)"
)
_ONE_LANE = re.compile(r"v?(?![pv]).*(s[sd]$|s[sd]2)")
_X87_ARITHMETIC = re.compile(r"f(i?(add|sub|mul|div)|u?com|sqrt|abs|chs|yl2x|2xm1|prem|patan|rnd)")
_JOINS_LANES = re.compile(r"v?(p?(ins|unpck|shuf|extr)|movh|movlh)")
_MULTIPLIES = re.compile(r"v?(mul[sp][sd]|fn?m(add|sub))")
_NO_ACCESS = re.compile(r"lea|nop|prefetch|v?(ld|st)mxcsr|fn?(ld|st)(cw|sw|env)")
_ONLY_READS = re.compile(r"cmp|test|bt$|push|i?div|i?mul|fi?ld")
_BRANCHES = re.compile(r"j|call|ret|loop|syscall|int|ud|hlt")
_STRING = re.compile(r"(movs|stos|cmps|scas|lods)[bwdq]$")
# A local variable, a constant or a thread's own.
_NO_DATA = re.compile(r"\[(rsp|rip|rbp - \w+\])|fs:")
_VECTOR_REGISTER = re.compile(r"(?:^|, )([xyz])mm")
_VECTOR_ACCESS = re.compile(r"([xyz])mmword")
_VECTOR_INDEX = re.compile(r"\[.*mm\d.*\]")
_NUMBER = re.compile(r"0x\w+")
_BITS = {"x": 128, "y": 256, "z": 512}
_EVEX = 0x62
_AT_ONCE = 16

_disassembler = capstone.Cs(capstone.CS_ARCH_X86, capstone.CS_MODE_64)


def decode(code: bytes, start: int) -> Iterator[Decoded]:
    """The first few instructions of `code`, which lies at `start`; none if it is invalid."""
    found = list(_disassembler.disasm_lite(code, start, _AT_ONCE)) or _decode_alike(code, start)
    for address, size, mnemonic, operands in found:
        name = mnemonic.rpartition(" ")[2]
        if not _BRANCHES.match(name):
            yield address, _describe(mnemonic, _NUMBER.sub("1", operands)), address + size
        elif name.startswith(("j", "loop")) and operands[0].isdigit():
            yield address, BRANCH, likely_successor(address, size, int(operands, 0), name != "jmp")
        else:
            yield address, BRANCH, 0


def _decode_alike(code: bytes, start: int) -> list[tuple[int, int, str, str]]:
    """capstone lacks AVX-512's float16 instructions, so decode one of the same length and width.

    Most differ from their float32 twins by one bit of the opcode map. The rest are taken for
    `vrange` if they end in an immediate, as all of map 3 do, and otherwise for `vadd`.
    """
    if len(code) < 6 or code[0] != _EVEX:
        return []
    _, first, second, third, opcode = code[:5]
    is_scalar = second & 3 == 2
    twin = first & ~4, second, third, opcode
    if first & 7 == 3:
        other = first, second & 0x7C | 1, third, 0x50 + is_scalar
    else:
        other = first & ~7 | 1, second & 0x7C | 2 * is_scalar, third, 0x58
    for head in (twin, other):
        if found := list(_disassembler.disasm_lite(bytes([_EVEX, *head]) + code[5:], start, 1)):
            return found
    return []


@lru_cache(maxsize=16384)
def _describe(mnemonic: str, operands: str) -> Instruction:
    prefix, _, name = mnemonic.rpartition(" ")
    block_copy = prefix.startswith("rep") and bool(_STRING.match(name))
    moves_data = "[" in operands and not (_NO_ACCESS.match(name) or _NO_DATA.search(operands))
    gathers = bool(_VECTOR_INDEX.search(operands))
    # capstone gives gathers and `comisd` the size of a whole register.
    is_whole = moves_data and not gathers and not _ONE_LANE.match(name)
    access = _VECTOR_ACCESS.search(operands) if is_whole else None
    arithmetic = _arithmetic_width(name, operands)
    if arithmetic is not None:
        proof, width = Proof.ARITHMETIC, arithmetic
    elif moves_data:
        stores = block_copy or ("[" in operands.partition(",")[0] and not _ONLY_READS.match(name))
        proof, width = Proof.STORE if stores else Proof.LOAD, _BITS[access[1]] if access else SCALAR
    else:
        proof, width = Proof.NONE, SCALAR
    fills_lanes = bool(access or _JOINS_LANES.match(name))
    multiplies = bool(_MULTIPLIES.match(name))
    return Instruction(proof, width, fills_lanes, multiplies, gathers, block_copy)


def _arithmetic_width(name: str, operands: str) -> int | None:
    registers = _VECTOR_REGISTER.findall(operands.replace("mmword", ""))
    if not registers:
        return SCALAR if _X87_ARITHMETIC.match(name) else None
    width = _BITS[max(registers)]
    if not _MOVE_OR_LOGIC.match(name):
        return SCALAR if width == 128 and _ONE_LANE.match(name) else width
    is_one_register = len({each.partition(" ")[0] for each in operands.split(", ")}) == 1
    sets_up = "mov" in name or "broadcast" in name or is_one_register
    return width if width > 128 and not sets_up else None
