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
    "call": ("call",),
    "native": ("library", "symbol"),
    "region": ("region",),
    "thread": ("thread",),
    "process": ("process",),
}


def keys_of(by: str | Sequence[str]) -> list[str]:
    keys = list(by) if isinstance(by, list | tuple) else [by]
    if not keys or not all(isinstance(key, str) and key in KEYS for key in keys):
        valid = ", ".join(map(repr, KEYS))
        raise ValueError(f"cannot group by {by!r}: use one of {valid}, or a list of them")
    if "native" in keys and not is_by_place(keys):
        raise ValueError(f"cannot group by {by!r}: 'native' is the compiled code outside ops")
    return [str(key) for key in keys]


def is_by_place(keys: Sequence[object]) -> bool:
    """Whether all time can be grouped by them, and not only that of ops."""
    return "op" not in keys and "loop" not in keys


def columns_of(by: str | Sequence[str]) -> list[str]:
    return list(dict.fromkeys(column for key in keys_of(by) for column in KEYS[key]))
