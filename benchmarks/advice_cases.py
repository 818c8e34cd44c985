"""Slow statements, the cause of each, and the statement after following the advice.

`np` and a seeded `rng` exist before `setup`. The causes are model-labelled.
"""

# ruff: noqa: E501

from typing import NamedTuple


class Case(NamedTuple):
    cause: str
    setup: str
    slow: str
    fast: str


# fmt: off
CASES = [
    Case("no-blas", "a = rng.integers(0, 5, (150, 300), 'i4'); b = rng.integers(0, 5, (300, 90), 'i4')",
         "np.dot(a, b)", "np.dot(a.astype('f8'), b.astype('f8')).astype('i4')"),
    Case("no-blas", "a = rng.random((120, 120)).astype('f2'); b = a.T.copy()",
         "a @ b", "(a.astype('f4') @ b.astype('f4')).astype('f2')"),
    Case("no-blas", "q = rng.random((4, 4, 96, 32), 'f4'); k = rng.random((4, 4, 96, 32), 'f4')",
         "np.einsum('bhqd,bhkd->bhqk', q, k)", "q @ k.mT"),
    Case("no-blas", "a = rng.random((60, 70)); b = rng.random((70, 50)); c = rng.random((50, 40))",
         "np.einsum('ij,jk,kl->il', a, b, c)", "np.einsum('ij,jk,kl->il', a, b, c, optimize=True)"),
    Case("no-blas", "t = rng.random((30, 50, 64)); w = rng.random((64, 64))",
         "np.dot(t, w)", "np.tensordot(t, w, (-1, -2))"),
    Case("hidden-copy", "m = rng.random((500, 1000))[:, ::2]; c = m.copy(); v = rng.random(500)",
         "m.dot(v)", "c.dot(v)"),
    Case("hidden-copy", "m = rng.random((600, 500)).T; c = m.copy(); i = rng.integers(0, 500, 8)",
         "np.take(m, i, axis=0)", "np.take(c, i, axis=0)"),
    Case("hidden-copy", "m = rng.random((700, 600), 'f4'); f = np.asfortranarray(m)",
         "m.argmax(axis=0)", "f.argmax(axis=0)"),
    Case("hidden-copy", "m = rng.random((500, 400)).T; c = m.copy()",
         "m.reshape(-1).max()", "c.reshape(-1).max()"),
    Case("short-loop", "p = rng.random((40_000, 4), 'f4')", "p.max(axis=1)",
         "np.maximum(np.maximum(np.maximum(p[:, 0], p[:, 1]), p[:, 2]), p[:, 3])"),
    Case("short-loop", "p = rng.random((60_000, 2))",
         "p.sum(axis=0)", "np.array([p[:, 0].sum(), p[:, 1].sum()])"),
    Case("short-loop", "p = rng.random((40_000, 3)); c = rng.random(3); f = np.asfortranarray(p)",
         "p - c", "f - c"),
    Case("short-loop", "b = rng.random((200, 300, 3)) < 0.5",
         "b.all(axis=-1)", "b[..., 0] & b[..., 1] & b[..., 2]"),
    Case("short-loop", "t = rng.random((6000, 1, 16), 'f4'); w = rng.random((16, 16), 'f4')",
         "t @ w", "(t.reshape(-1, 16) @ w).reshape(6000, 1, 16)"),
    Case("small-calls", "p = rng.random((2000, 3)); rows = list(p)",
         "for r in rows: np.sqrt(r * r + 1.0)", "np.sqrt(p * p + 1.0)"),
    Case("small-calls", "p = rng.random((2000, 4)); rows = list(p)",
         "[np.dot(r, r) for r in rows]", "np.einsum('ij,ij->i', p, p)"),
    Case("scalar-loop", "f = rng.random(40_000, 'f4'); h = f.astype('f2')", "h + h", "f + f"),
    Case("scalar-loop", "d = rng.random(20_000); g = d.astype('g')", "np.exp(g)", "np.exp(d)"),
    Case("scalar-loop", "d = rng.random(40_000) * 6; from whichloop import kernels",
         "np.sin(d)", "kernels.sin(d)"),
    Case("scalar-loop", "f = rng.random(60_000, 'f4'); h = f.astype('f2')", "h.max()", "f.max()"),
    Case("cast", "x = rng.random(30_000); s = x.astype('>f8')", "s + s", "x + x"),
    Case("cast", "x = rng.random(20_000); u = np.zeros(160_001, 'u1')[1:].view('f8'); u[:] = x",
         "u * u", "x * x"),
    Case("cast", "b = rng.random(200_000) < 0.5", "b.sum()", "np.count_nonzero(b)"),
    Case("cast", "f = rng.random(40_000, 'f4'); s = np.float64(0.3)", "f * s", "f * float(s)"),
    Case("cast", "m = rng.random((400, 400), 'f4'); d = m.astype('f8'); v = rng.random(400)",
         "m @ v", "d @ v"),
    Case("cast", "h = np.zeros(99, 'f4'); i = rng.integers(0, 99, 30_000); w = rng.random(30_000)",
         "np.add.at(h, i, w)", "np.add.at(h, i, w.astype('f4'))"),
    Case("cast", "t = np.arange(200_000, dtype='i4'); k = np.array([5, 70]); j = k.astype('i4')",
         "t.searchsorted(k)", "t.searchsorted(j)"),
    Case("values", "near = rng.random(30_000, 'f4') * 6; far = near + np.float32(3e7)",
         "np.sin(far)", "np.sin(near)"),
    Case("values", "x = rng.random(30_000) + 0.5; n = -x", "n ** 3", "n * n * n"),
    Case("values", "x = rng.random(30_000) + 1; z = np.where(x < 1.5, 0, x)", "np.log(z)", "np.log(x)"),
    Case("values", "x = -rng.random(30_000); low = x * 20 - 720", "np.exp(low)", "np.exp(x)"),
    Case("page-faults", "x = np.ones((3000, 3000), 'f4'); o = np.ones_like(x)",
         "x * x", "np.multiply(x, x, out=o)"),
    Case("page-faults", "x = np.ones(3_000_000); o = np.ones(6_000_000)",
         "np.concatenate([x, x])", "np.concatenate([x, x], out=o)"),
    Case("object", "x = rng.random(20_000); o = x.astype(object)", "o * 2", "x * 2"),
    Case("object", "x = rng.integers(0, 999, 30_000); o = x.astype(object)", "o.sum()", "x.sum()"),
    Case("python-loop", "x = rng.random(10_000); f = np.vectorize(lambda v: v * v)", "f(x)", "x * x"),
    Case("object", "x = rng.random(20_000); l = x.tolist()", "np.max(l)", "np.max(x)"),
    Case("layout", "r = (rng.random(20_000) + 1)[::-1]", "np.log1p(r)", "np.log1p(r.copy())"),
    Case("layout", "r = rng.random(30_000, 'f4')[::-1]", "np.tanh(r)", "np.tanh(r.copy())"),
    Case("layout", "b = rng.random(80_000) < 0.5", "np.logical_or(b, False)",
         "np.logical_or(b, np.full(b.shape, False))"),
    Case("layout", "u = rng.integers(0, 99, 200_000, 'u1')[::2]; c = u.copy()", "u + u", "c + c"),
    Case("layout", "a = rng.random((512, 512)); t = rng.random((512, 512)).T; c = t.copy()",
         "a + t", "a + c"),
]
# fmt: on
