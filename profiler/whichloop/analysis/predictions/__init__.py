"""Predict what fusing ops, or running them side by side, would gain. For advice and fusion()."""
