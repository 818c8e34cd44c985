from collections.abc import Callable

import numpy as np

# The fields of native.evidence.Observation, or the reason why nothing was seen.
_Seen = tuple[bytes, bool, bytes, bytes, bytes] | str

SHORT_LOOP: int
LINUX: bool
UNSUPPORTED: str | None

def observe_call(function: Callable[[], object]) -> _Seen: ...
def observe_loop(ufunc: np.ufunc, index: int, operands: list[np.ndarray]) -> _Seen: ...

api: object
