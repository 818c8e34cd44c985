"""Decode aarch64 code: scalar, NEON and SVE. It reads capstone's text, as `x86` does."""

from __future__ import annotations

import ctypes
import re
import sys
from collections.abc import Iterator
from functools import cache, lru_cache

import capstone

from whichloop.native.instructions import (
    BRANCH,
    SCALAR,
    Decoded,
    Instruction,
    Proof,
    likely_successor,
)

_MOVE = re.compile(r"f?mov|[su]mov|mvni|f?dup|ins|f?cpy|index|c?last")
# Scalar code copies signs and selects with these too, so on NEON registers they prove nothing.
_LOGIC = re.compile(r"(and|or[rn]|eor|bi[cft]|bsl|mvn|not|ext|zip.|uzp.|trn.|tb[lx]|rev\d*|sel)$")
_JOINS_LANES = re.compile(r"zip|uzp|trn|ext$")
_MULTIPLIES = re.compile(r"b?f(n?(mul|madd|msub|ml[as]|mad|msb)|cmla|mmla|mop[as]|dot)")
_LOADS_OR_STORES = re.compile(r"ld|st|cas|swp")
_BLOCK_COPY = re.compile(r"(cpyf?|setg?)[pme]")
_JUMPS = re.compile(r"b$|bc?\.|[ct]bn?z")
_LEAVES = re.compile(r"(bl|bl?r|ret)(a[ab]z?)?$|svc|brk|udf|hlt")
_NO_DATA = re.compile(r"\[(sp|x29|fp)\b")  # a local variable
_SVE = re.compile(r"\bz(\d|a)")
_NEON = re.compile(r"\bv\d+\.\d")
_WHOLE_REGISTER = re.compile(r"q\d|\{ ?v\d+\.(16b|8h|4s|2d)")
_ONE_LANE = re.compile(r"\b[bhsdqv]\d")
_VECTOR_INDEX = re.compile(r"\[.*\bz\d")
_NUMBER = re.compile(r"#[-\w.+]+")
_PR_SVE_GET_VL = 51
_AT_ONCE = 16

_disassembler = capstone.Cs(capstone.CS_ARCH_ARM64, capstone.CS_MODE_ARM)


def decode(code: bytes, start: int) -> Iterator[Decoded]:
    """The first few instructions of `code`, which lies at `start`; none if it is invalid."""
    for address, size, name, operands in _disassembler.disasm_lite(code, start, _AT_ONCE):
        if _JUMPS.match(name):
            target = int(operands.rpartition("#")[2], 0)
            yield address, BRANCH, likely_successor(address, size, target, name != "b")
        elif _LEAVES.match(name):
            yield address, BRANCH, 0
        else:
            yield address, _describe(name, _NUMBER.sub("#", operands)), address + size


@cache
def _sve_bits() -> int:
    """The CPU decides it, from 128 up."""
    answer = ctypes.CDLL(None).prctl(_PR_SVE_GET_VL, 0, 0, 0, 0) if sys.platform == "linux" else 0
    return 8 * (answer & 0xFFFF) if answer > 0 else 128


@lru_cache(maxsize=16384)
def _describe(name: str, operands: str) -> Instruction:
    if _BLOCK_COPY.match(name) or (name == "dc" and operands.startswith("zva")):
        return Instruction(Proof.STORE, block_copy=True)
    if _LOADS_OR_STORES.match(name):
        return _describe_access(name, operands)
    multiplies = bool(_MULTIPLIES.match(name))
    if _MOVE.match(name):
        return Instruction(fills_lanes="[" in operands)
    if _SVE.search(operands):
        return Instruction(Proof.ARITHMETIC, _sve_bits(), True, multiplies, scalable=True)
    if _LOGIC.match(name):
        return Instruction(fills_lanes=bool(_JOINS_LANES.match(name)))
    if _NEON.search(operands):
        # Unlike x86, this has a scalar form of nearly everything, so a vector form means lanes.
        return Instruction(Proof.ARITHMETIC, 128, name not in ("cnt", "addv", "uaddlv"), multiplies)
    if _ONE_LANE.search(operands):
        return Instruction(Proof.ARITHMETIC, SCALAR, multiplies=multiplies)
    return Instruction()


def _describe_access(name: str, operands: str) -> Instruction:
    if "[" not in operands or _NO_DATA.search(operands):
        return Instruction()
    proof = Proof.LOAD if name.startswith("ld") else Proof.STORE
    if name.startswith(("ld1r", "ld2r", "ld3r", "ld4r")):  # one element, copied to every lane
        return Instruction(proof)
    if _VECTOR_INDEX.search(operands):
        return Instruction(Proof.ARITHMETIC, _sve_bits(), True, gathers=True, scalable=True)
    if _SVE.search(operands):
        return Instruction(proof, _sve_bits(), True, scalable=True)
    if _WHOLE_REGISTER.match(operands):
        return Instruction(proof, 128, True)
    return Instruction(proof, fills_lanes="}[" in operands)
