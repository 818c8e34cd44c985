"""Predict what fusing chains of ops, or running independent ones side by side, would gain."""

from whichloop.analysis.fusion.frame import fusion_frame

__all__ = ["fusion_frame"]
