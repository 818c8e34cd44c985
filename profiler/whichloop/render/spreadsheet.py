"""A profile's table as CSV."""

import csv
import re
from collections.abc import Sequence

from whichloop.model.data import Recorded
from whichloop.model.files import FilePath, replacing
from whichloop.render.frames import totals_frame

_FORMULA = re.compile(r"[\t\r\n]|\s*[-+=@\uff0b\uff0d\uff1d\uff20]")  # full-width signs too


def write(data: Recorded, path: FilePath, by: str | Sequence[str] = "op") -> None:
    frame = totals_frame(data, by)
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        frame[name] = frame[name].map(_inert, na_action="ignore")
    # The byte order mark makes Excel read UTF-8, and quotes keep a ";" from starting a new cell.
    with replacing(path, "utf-8-sig") as file:
        frame.to_csv(file, index=False, quoting=csv.QUOTE_NONNUMERIC)


def _inert(text: str) -> str:
    """A leading apostrophe makes a spreadsheet take a cell as text."""
    text = text.replace("\0", "\\x00").encode(errors="backslashreplace").decode()
    return "'" + text if _FORMULA.match(text) else text
