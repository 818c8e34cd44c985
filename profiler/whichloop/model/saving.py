"""Saved profiles: the data classes as versioned JSON."""

from __future__ import annotations

import json
import os
from dataclasses import fields, replace
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from whichloop.model.bulk import in_bulk
from whichloop.model.data import EVENT, Recorded
from whichloop.model.files import FilePath
from whichloop.model.migration import VERSION, migrate
from whichloop.model.validation import check

FORMAT = "whichloop-profile"
MAX_BYTES = 512 << 20

# Events are saved as a list of integers for each field.
_COLUMNS = EVENT.names or ()
_Events = msgspec.defstruct("Events", [(name, list[int]) for name in _COLUMNS])


class _Saved(Recorded):
    events: _Events  # type: ignore[valid-type]


class ProfileError(ValueError):
    """A file cannot be read as a profile."""


def load(path: FilePath, max_bytes: int = MAX_BYTES) -> Recorded:
    """Read a saved profile. Raises ProfileError if the file holds anything else."""
    name = os.fspath(path)
    with open(name, "rb") as file:
        size = os.fstat(file.fileno()).st_size  # 0 for a pipe
        content = file.read((size or max_bytes) + 1) if size <= max_bytes else b""
    if max(size, len(content)) > max_bytes:
        raise ProfileError(
            f"{name} is too large: the limit is {max_bytes:,} bytes, "
            "which max_bytes= or --max-bytes raises"
        )
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeError as error:
        raise ProfileError(f"{name} is not a whichloop profile: it is not text ({error})") from None
    return loads(text, name)


@in_bulk()
def dumps(data: Recorded) -> str:
    columns: Any = {name: data.events[name].ravel().tolist() for name in _COLUMNS}
    content = msgspec.to_builtins(replace(data, events=columns))
    return (
        json.dumps(
            {"format": FORMAT, "version": VERSION, **content},
            separators=(",", ":"),
            check_circular=False,
        )
        + "\n"
    )


@in_bulk()
def loads(text: str, name: str) -> Recorded:
    """`name` says where the text came from, for errors."""
    document = _parse(text, name)
    try:
        migrate(document, document["version"])
        saved = msgspec.convert(document, _Saved, str_keys=True)
        data = Recorded(*(getattr(saved, field.name) for field in fields(Recorded)))
        data.events = _events(saved.events)
        check(data)
    except (msgspec.ValidationError, ValueError, OverflowError) as error:
        raise ProfileError(f"{name} is damaged: {error}") from None
    return data


def _parse(text: str, name: str) -> dict[str, Any]:
    foreign = f'{name} is not a whichloop profile: it has no "format": "{FORMAT}"'
    if not text or text.isspace():
        raise ProfileError(f"{name} is empty")
    if f'"{FORMAT}"' not in text:  # before parsing, which takes long for a large file
        raise ProfileError(foreign)
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ProfileError(f"{name} is truncated or is not valid JSON: {error}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ProfileError(foreign)
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise ProfileError(f"{name} is damaged: its format version is {version!r:.40}")
    if version > VERSION:
        raise ProfileError(
            f"{name} was saved by a newer whichloop, in format version {version}; "
            f"this one reads up to version {VERSION}: upgrade whichloop"
        )
    return document


def _events(columns: Any) -> NDArray[np.void]:
    events = np.empty(len(columns.loop), EVENT)
    for name in _COLUMNS:
        column, values = events[name], getattr(columns, name)
        if len(values) != column.size:
            raise ValueError(f"events.{name} has {len(values)} numbers, not {column.size}")
        column[...] = np.array(values, column.dtype).reshape(column.shape)
    return events
