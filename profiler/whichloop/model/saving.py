"""Saved profiles: the data classes as versioned JSON."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, field, fields, replace
from operator import attrgetter
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from whichloop.model.bulk import in_bulk
from whichloop.model.data import EVENT, Recorded
from whichloop.model.files import FilePath
from whichloop.model.migration import VERSION, migrate
from whichloop.model.numbers import Count
from whichloop.model.places import Frame
from whichloop.model.samples import Sample
from whichloop.model.validation import check

FORMAT = "whichloop-profile"
MAX_BYTES = 512 << 20

# Events are saved as a list of integers for each field.
_COLUMNS = EVENT.names or ()
_Events = msgspec.defstruct("Events", [(name, list[int]) for name in _COLUMNS])


class _SavedSample(Sample):
    stack: list[Count]  # type: ignore[assignment]  # places in `frames`


@dataclass(slots=True)
class _Saved(Recorded):
    events: _Events  # type: ignore[valid-type]
    samples: list[_SavedSample] = field(default_factory=list)  # type: ignore[assignment]
    frames: list[Frame] = field(default_factory=list)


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
    # Stacks share their frame objects, and hashing each in full would take far longer.
    frames = {id(frame): frame for each in data.samples for frame in each.stack}
    numbers: Any = {key: number for number, key in enumerate(frames)}
    samples = [replace(s, stack=tuple([numbers[id(f)] for f in s.stack])) for s in data.samples]
    content = msgspec.to_builtins(replace(data, events=columns, samples=samples))
    content["frames"] = msgspec.to_builtins(list(frames.values()))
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
        data = Recorded(*(getattr(saved, each.name) for each in fields(Recorded)))
        data.events = _events(saved.events)
        data.samples = _samples(saved.samples, saved.frames)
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


def _samples(saved: list[_SavedSample], frames: list[Frame]) -> list[Sample]:
    others = attrgetter(*(each.name for each in fields(Sample)[1:]))
    try:
        return [Sample(tuple([frames[i] for i in each.stack]), *others(each)) for each in saved]
    except IndexError:
        raise ValueError("samples.stack is out of range") from None
