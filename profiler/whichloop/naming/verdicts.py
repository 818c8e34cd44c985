"""Say what each loop executed as."""

from whichloop.data import Loop
from whichloop.naming.raw import RawRow


def add_verdicts(rows: list[tuple[RawRow, Loop]], observe: bool) -> None:
    """Fill `ran`, `via`, `evidence`, `mix` and `note`."""
