"""Both architectures' code can be decoded on any machine. The bytes are an assembler's."""

import pytest

from whichloop.native import arm, x86
from whichloop.native.work import work_of

X86 = {
    "vaddpd zmm0, zmm1, [rax]": ("62f1f5485800", "arithmetic 512"),
    "vfmadd231ps ymm0, ymm1, ymm2": ("c4e275b8c2", "arithmetic 256 multiplies"),
    "vaddsd xmm0, xmm1, xmm2": ("c5f358c2", "arithmetic 0"),
    "pminsd xmm0, xmm1": ("660f3839c1", "arithmetic 128"),
    "comisd xmm7, [rdi]": ("660f2f3f", "arithmetic 0"),
    "vgatherqpd zmm0{k1}, [rax+zmm1*8]": ("62f2fd499304c8", "arithmetic 512 gathers"),
    "vpxor ymm0, ymm0, ymm0": ("c5fdefc0", "none 0"),
    "vpxor ymm0, ymm1, ymm0": ("c5f5efc0", "arithmetic 256"),
    "xorpd xmm0, xmm1; movsd [rdi], xmm0": ("660f57c1f20f1107", "store 0"),
    "movups [rdi], xmm0": ("0f1107", "store 128"),
    "vmovups ymm0, [rsp+8]": ("c5fc10442408", "none 0"),
    "fsqrt": ("d9fa", "arithmetic 0"),
    "rep movsb": ("f3a4", "store 0 block_copy"),
    "vmaxph zmm0, zmm1, [rax+640]": ("62f574485f400a", "arithmetic 512"),
    "vmulsh xmm0, xmm1, xmm2": ("62f5760859c2", "arithmetic 0 multiplies"),
    "vcmpph k1, ymm1, ymm2, 1": ("62f37428c2ca01", "arithmetic 256"),
    "vcvtps2phx ymm0, zmm1": ("62f57d481dc1", "arithmetic 512"),
}
ARM = {
    "fadd d0, d1, d2": ("2028621e", "arithmetic 0"),
    "fmadd s0, s1, s2, s3": ("200c021f", "arithmetic 0 multiplies"),
    "fmul d0, d1, v2.d[1]": ("2098c25f", "arithmetic 0 multiplies"),
    "scvtf d0, x1": ("2000629e", "arithmetic 0"),
    "fmla v0.2d, v1.2d, v2.2d": ("20cc624e", "arithmetic 128 multiplies"),
    "add v0.4s, v1.4s, v2.4s; str q0, [x1]": ("2084a24e2000803d", "arithmetic 128"),
    "fmaxnmv s0, v1.4s": ("20c8306e", "arithmetic 128"),
    "bif v0.8b, v1.8b, v2.8b; str d0, [x1]": ("201ce22e200000fd", "store 0"),
    "cnt v0.8b, v0.8b; strb w0, [x1]": ("0058200e20000039", "arithmetic 0"),
    "movi v0.2d, 0; mov v1.16b, v0.16b; fmov d2, x0": ("00e4006f011ca04e0200679e", "none 0"),
    "ldr x0, [x1]; add x0, x0, 3; str x0, [x2]": ("200040f9000c0091400000f9", "store 0"),
    "ldp q0, q1, [x1], 32": ("2004c1ac", "load 128"),
    "st2 {v0.4s, v1.4s}, [x0]": ("0088004c", "store 128"),
    "ld1 {v0.d}[1], [x0]": ("0084404d", "load 0"),
    "ld1r {v0.2d}, [x0]": ("00cc404d", "load 0"),
    "stp q0, q1, [sp, 16]": ("e08700ad", "none 0"),
    "dc zva, x3": ("23740bd5", "store 0 block_copy"),
    "fmla z0.d, p0/m, z1.d, z2.d": ("2000e265", "arithmetic SVE multiplies scalable"),
    "eor z0.d, z1.d, z2.d": ("2030a204", "arithmetic SVE scalable"),
    "st1w {z0.s}, p0, [x0, x1, lsl 2]": ("004041e5", "store SVE scalable"),
    "ld1d {z0.d}, p0/z, [x0, z1.d, lsl 3]": ("00c0e1c5", "arithmetic SVE gathers scalable"),
    "whilelo p0.d, x1, x2; incd x1; movprfx z0, z1; mov z0.d, 0": (
        "201ce225e1e3f00420bc200400c0f825",
        "none 0",
    ),
}
FLAGS = ("multiplies", "gathers", "block_copy", "scalable")


@pytest.mark.parametrize(
    ("decode", "code", "expected"),
    [
        pytest.param(module.decode, *case, id=text)
        for module, cases in ((x86, X86), (arm, ARM))
        for text, case in cases.items()
    ],
)
def test_a_run_of_instructions_has_a_proof_and_a_width(decode, code, expected):
    decoded = list(decode(bytes.fromhex(code), 4096))
    work = work_of([instruction for _, instruction, _ in decoded])
    width = "SVE" if work.scalable and work.width >= 128 else str(work.width)
    flags = [name for name in FLAGS if getattr(work, name)]
    assert [work.proof.name.lower(), width, *flags] == expected.split()
    assert decoded[-1][2] == 4096 + len(code) // 2


@pytest.mark.parametrize(
    ("decode", "code"),
    [
        (x86.decode, "75fe740972faeb05e800000000c3"),
        (arm.decode, "01000054800000b4c0ff1f370200001401000094c0035fd6"),
    ],
)
def test_loops_and_jumps_are_followed_and_calls_are_not(decode, code):
    """Three conditional branches: back, forward and back. Then a jump, a call and a return."""
    at, instructions, successors = zip(*decode(bytes.fromhex(code), 1 << 40), strict=True)
    assert all(each.branches for each in instructions)
    assert successors == (at[0], at[2], at[0], at[5], 0, 0)


@pytest.mark.parametrize("code", [b"", b"\xff" * 8, b"\x62"])
@pytest.mark.parametrize("decode", [x86.decode, arm.decode])
def test_what_is_no_code_gives_nothing(decode, code):
    assert not list(decode(code, 4096))
