"""Rounding, tables and polynomial fits in high precision, for generate.py."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import Any, TypeAlias

import numpy as np
from mpmath import mp, mpf

Real: TypeAlias = Any  # an mpf, or a Python number
Function: TypeAlias = Callable[[Real], Real]

mp.prec = 200
NODES = [(1 + mp.cospi(mpf(2 * i + 1) / 96)) / 2 for i in range(48)]


@dataclass
class Format:
    """A float type, and the size of the tables that a target can look up quickly."""

    precision: int
    table_bits: int

    @property
    def entries(self) -> int:
        return 2**self.table_bits

    @property
    def in_memory(self) -> bool:
        """Whether tables are too large for registers."""
        return self.table_bits > 5

    def pick(self, single: Any, double: Any) -> Any:
        return single if self.precision == 24 else double

    def round(self, x: Real) -> Real:
        with mp.workprec(self.precision):
            return +mpf(x)

    def last_place(self, x: Real) -> Real:
        return mpf(2) ** (mp.frexp(x)[1] - self.precision)

    def split(self, x: Real, places: int | None = None) -> tuple[Real, Real]:
        """x as high + low. With `places`, high has only that many bits after the point."""
        high = self.round(x) if places is None else mp.nint(x * 2**places) / 2**places
        return high, self.round(x - high)

    def table(self, rows: Iterable[Sequence[Real]]) -> list[Real]:
        """As entry() reads it: by columns for registers, by pairs of columns for memory."""
        cells = np.array(list(rows), object)
        if not self.in_memory:
            return list(cells.T.flat)
        cells = np.pad(cells, [(0, 0), (0, cells.shape[1] % 2)])
        return list(cells.reshape(len(cells), -1, 2).transpose(1, 0, 2).flat)

    def parity_table(self, even: Sequence[Real], odd: Sequence[Real]) -> list[Real]:
        """As by_parity() reads it: a vector for each column or, in memory, 16 of four lanes."""
        parities = [lane % 2 for lane in range(max(8, self.entries // 2))]
        if self.in_memory:
            parities = [pattern >> lane & 1 for pattern in range(16) for lane in range(4)]
        return [column[parity] for column in zip(even, odd, strict=True) for parity in parities]

    def fit_powers(
        self, f: Function, known: Function, powers: Sequence[int], low: Real, high: Real
    ) -> tuple[list[Real], float]:
        """c for which known(x) + sum(c[i] * x**powers[i]) is near f, and the error's bound in ULP.

        Least squares on Chebyshev nodes is within a small factor of the minimax fit. Each
        coefficient is rounded in turn, and the later ones are fitted again to make up for it.
        """
        xs = [low + (high - low) * node for node in NODES]
        values = np.array([f(x) for x in xs])
        basis = np.array([[x**p for p in powers] for x in xs]) / values[:, None]
        residual = 1 - np.array([known(x) for x in xs]) / values
        scale = abs(basis.astype(float)).max(axis=0)
        matrix = basis.astype(float) / scale
        c = np.array([mpf(0)] * len(powers))
        for i in [0, *range(len(powers))]:  # the first solve, in float64, needs refining
            step = np.linalg.lstsq(matrix[:, i:], residual.astype(float), rcond=None)[0]
            better = c[i:] + step / scale[i:]
            better[0] = self.round(better[0])
            residual -= basis[:, i:] @ (better - c[i:])
            c[i:] = better
        return list(c), float(max(abs(residual)) * 2**self.precision)

    def fit(
        self,
        f: Function,
        known: Function,
        powers: tuple[int, int],
        interval: tuple[Real, Real],
        ulp: float = 0.15,
    ) -> list[Real]:
        """The fewest terms that come within `ulp`. `powers` is the first power and the step."""
        first, step = powers
        for terms in range(1, 20):
            c, error = self.fit_powers(
                f, known, range(first, first + step * terms, step), *interval
            )
            if error < ulp:
                return c
        raise ArithmeticError(f"no polynomial comes within {ulp} ULP")

    def exact_point(
        self,
        f: Function,
        inverse: Function,
        near: Real,
        spacing: Real = None,
        suits: Callable[[Real], bool] = lambda y: True,
    ) -> tuple[Real, Real]:
        """Floats x, a little below `near`, and y, a multiple of `spacing`, with f(x) all but y."""
        if near == 0:
            return mpf(0), mpf(0)
        spacing = spacing or self.last_place(f(near))
        y = mp.floor(f(near) / spacing) * spacing
        while not suits(y) or abs(f(x := self.round(inverse(y))) - y) > 0.02 * self.last_place(y):
            y -= spacing
        return x, y

    def pieces(
        self, f: Function, inverse: Function, edges: Sequence[Real], ulp: float = 0.25
    ) -> list[list[Real]]:
        """For each interval, from f(0) = 0 on: a centre, f's value and slope, and the rest."""
        intervals = [
            (low, high, *self.exact_point(f, inverse, (low + high) / 2 if low else 0))
            for low, high in pairwise(edges)
        ]

        def piece(degree: int, low: Real, high: Real, centre: Real, value: Real) -> list[Real]:
            # A slope of 1 at zero makes an exact product even of a subnormal.
            slope = self.round(mp.diff(f, centre)) if centre else 1
            rest, error = self.fit_powers(
                lambda r: f(centre + r),
                lambda r: value + slope * r,
                range(1, degree + 1),
                low - centre,
                high - centre,
            )
            return [centre, value, slope, *rest] if error < ulp else []

        for degree in range(2, 20):
            rows = list(takewhile(bool, (piece(degree, *each) for each in intervals)))
            if len(rows) == len(intervals):
                return rows
        raise ArithmeticError(f"no polynomial comes within {ulp} ULP")
