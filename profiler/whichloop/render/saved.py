"""The saved profile, as one of the exports."""

from whichloop.model.data import Recorded
from whichloop.model.files import FilePath, replacing
from whichloop.model.saving import dumps


def write(data: Recorded, path: FilePath) -> None:
    with replacing(path) as file:
        file.write(dumps(data))
