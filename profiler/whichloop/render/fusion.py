"""The fusion model's predictions as a DataFrame."""

from typing import Any

import pandas as pd

from whichloop.analysis.fusion import fusion_rows
from whichloop.model.data import Recorded

COLUMNS: dict[str, Any] = {
    **{"kind": object, "ops": object, "file": object, "line": "Int64", "backend": object},
    **{"now_ms": float, "predicted_ms": float, "speedup": float, "recommended": bool},
    **{"runs": float, "lines": object, "classes": object, "bytes_moved": float},
    **{"compute_ms": float, "blocks": object, "weights_ms": object, "assignment": object},
    **{"limit": object, "library_file": object, "library_line": "Int64"},
}


def fusion_frame(data: Recorded, cores: int | None) -> pd.DataFrame:
    rows = fusion_rows(data, cores)
    return pd.DataFrame(
        {name: pd.Series([row.get(name) for row in rows], dtype=t) for name, t in COLUMNS.items()}
    )
