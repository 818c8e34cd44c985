"""The keys that a profile can be grouped by, and the columns of each."""

from collections.abc import Sequence

LOOP_COLUMNS = (
    *("op", "signature", "target", "layout", "branch", "size_path", "cast", "buffered"),
    *("overlap", "detail", "symbol", "ran", "via", "blas", "evidence"),
)

KEYS = {
    "op": ("op",),
    "loop": LOOP_COLUMNS,
    "line": ("file", "line"),
    "expression": ("file", "line", "column", "expression"),
    "library_line": ("library_file", "library_line"),
    "function": ("file", "function"),
    "region": ("region",),
    "thread": ("thread",),
    "process": ("process",),
}


def keys_of(by: str | Sequence[str]) -> list[str]:
    keys = list(by) if isinstance(by, list | tuple) else [by]
    if not keys or not all(isinstance(key, str) and key in KEYS for key in keys):
        valid = ", ".join(map(repr, KEYS))
        raise ValueError(f"cannot group by {by!r}: use one of {valid}, or a list of them")
    return [str(key) for key in keys]


def columns_of(by: str | Sequence[str]) -> list[str]:
    return list(dict.fromkeys(column for key in keys_of(by) for column in KEYS[key]))
