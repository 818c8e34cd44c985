"""The ranges of a profile's numbers, which msgspec checks when a file is read."""

from typing import Annotated

from msgspec import Meta

MAX_INTEGER = 2**63 - 1

Count = Annotated[int, Meta(ge=0, le=MAX_INTEGER)]
Positive = Annotated[int, Meta(ge=1, le=MAX_INTEGER)]
Signed = Annotated[int, Meta(ge=-MAX_INTEGER, le=MAX_INTEGER)]
Amount = Annotated[float, Meta(ge=0, le=1e30)]
