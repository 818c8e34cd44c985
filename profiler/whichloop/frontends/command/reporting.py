"""What to print and write of a profile, for the command, the notebook magic and pytest."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from whichloop import analysis, model, render
from whichloop.model.imports import own_imports

if TYPE_CHECKING:
    from whichloop.frontends.command.console import Console
    from whichloop.profile import Profile

_FUSION_ROWS = 15


class Report(NamedTuple):
    """Its fields are named as the options are."""

    by: list[str] | None = None
    top: int | None = None
    tablefmt: str | None = None
    tree: bool = False
    advice: bool = False
    fusion: bool = False
    quiet: bool = False
    output: Sequence[str] = ()

    @classmethod
    def of(cls, options: Namespace) -> Report:
        return cls(**{name: value for name, value in vars(options).items() if name in cls._fields})

    @property
    def is_default(self) -> bool:
        """Whether it prints what `print(profile)` does."""
        return self._replace(quiet=False, output=()) == Report()

    def text(self, profile: Profile) -> str:
        if self.is_default:
            return str(profile)
        with own_imports:
            sections = self._totals(profile)
            if self.tree:
                sections.append(profile.tree())
            if self.fusion:
                sections.append(self._fusion(profile))
            items = profile.advice() if self.advice else []
            every = "\n".join(["Advice:", *map(str, items)])
            sections.append(every if items else analysis.advice.top_advice(profile.data))
        return "\n\n".join(filter(None, sections))

    def write(self, profile: Profile, console: Console, say: Callable[[str], None]) -> int:
        """Returns the exit status. A file that fails does not cost the others."""
        status = 0
        for path in self.output:
            say(f"writing {os.path.basename(path)}")
            try:
                profile.export(path, self.by or "op")
            except OSError as error:
                error.filename = error.filename or path
                status = console.complain(error)
        return status

    def _totals(self, profile: Profile) -> list[str]:
        data = profile.data
        if not (self.by or self.top or self.tablefmt):
            return [render.summary.summary(data)]
        table = profile.table(self.by or "op", self.top, self.tablefmt or "plain")
        return [render.budget.budget(data), table, "\n".join(render.summary.notes(data))]

    def _fusion(self, profile: Profile) -> str:
        text, frame = model.text, profile.fusion()
        if frame.empty:
            return "Fusion: no chain of ops, or set of independent ones, takes enough time."
        # Each thread and process has rows of its own for the same chain.
        chains = frame.fillna({"file": "", "line": 0}).groupby(["file", "line", "ops", "backend"])
        sums = chains.agg({"now_ms": "sum", "predicted_ms": "sum", "recommended": "all"})
        sums["saving"] = sums.now_ms - sums.predicted_ms
        best = sums.sort_values(["recommended", "saving"], ascending=False).reset_index()
        best = best.drop_duplicates(["file", "line", "ops"])[: self.top or _FUSION_ROWS]
        rows = [
            [
                text.place(row["file"] or None, int(row["line"])),
                text.shorten(row["ops"], 30),
                row["backend"],
                text.milliseconds(row["now_ms"]),
                text.milliseconds(row["predicted_ms"]),
                f"{row['now_ms'] / (row['predicted_ms'] or row['now_ms'] or 1):.2f}",
                "yes" if row["recommended"] else "no",
            ]
            for row in best.to_dict("records")
        ]
        figures = ["now ms", "predicted", "speed-up"]
        headers = ["line", "ops", "best with", *figures, "worth it"]
        table = render.tables.text_table(rows, headers, self.tablefmt or "plain", right=figures)
        return f"Fusion:\n{table}"
