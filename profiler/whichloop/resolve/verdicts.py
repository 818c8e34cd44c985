"""Say what each loop executed as, from what was observed in the program's own calls."""

from __future__ import annotations

from whichloop import native
from whichloop.model.data import Evidence, Loop
from whichloop.native import _observer
from whichloop.native.evidence import Observation, Verdict
from whichloop.record.raw import RawRow
from whichloop.record.samples import RawSample
from whichloop.resolve.op_samples import verdict_of

_NO_OBSERVER = _observer.UNSUPPORTED and (
    f"too few samples found it at work, and {_observer.UNSUPPORTED}"
    if _observer.LINUX
    else "seeing which instructions ran needs Linux"
)


def add_verdict(row: RawRow, loop: Loop, samples: list[RawSample], observe: bool) -> bool:
    """Fill `ran`, `via`, `evidence`, `mix` and `note`. Returns whether a replay could add to it."""
    if loop.evidence == "declared" or loop.kind == "overflow":
        return False
    refusal = _NO_OBSERVER or next((s for s in row.observations if type(s) is str), None)
    observations = [Observation(*each) for each in row.observations if type(each) is not str]
    verdict = Verdict(note=refusal)
    multiplies = loop.blas is not None and not loop.blas.endswith(("copy", "swap"))
    if observations:
        verdict = native.classify.classify(observations, blas=multiplies)
    elif observe and not refusal:
        verdict = Verdict(note="only some calls from each line are observed, and none of these was")
    if samples and not verdict.ran and "object" not in loop.dtypes.all:
        sampled, count = verdict_of(row, loop, samples, multiplies)
        verdict, loop.samples = (sampled, count) if sampled.ran else (verdict, 0)
    if "object" in loop.dtypes.all:
        boxed = Verdict("object", verdict.via, (("object", 1.0),))
        set_verdict(loop, boxed, "observed" if observations else "declared")
    else:
        set_verdict(loop, verdict, "observed")
    return not loop.ran and not refusal


def set_verdict(loop: Loop, verdict: Verdict, evidence: Evidence) -> None:
    loop.ran, loop.via, loop.note = verdict.ran, verdict.via, verdict.note
    loop.mix, loop.evidence = dict(verdict.mix), evidence if verdict.ran else "none"
