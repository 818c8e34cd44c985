import numpy as np
import pytest

import whichloop
from fronts import calls, made_up, recorded, row
from whichloop.model import merging


def test_counts_and_times_are_summed():
    a = made_up(row("log", 2.0, calls=5), row("add", 1.0))
    b = made_up(row("log", 4.0, calls=7, process="2"), started_ns=1_000_000)
    merged = whichloop.merge(each for each in [b, a])
    assert calls(merged, "log", by="process") == {"1": 5, "2": 7}
    assert (merged.op_ms, merged.wall_ms, merged.dropped_events) == (7.0, 11.0, 10)
    assert merged.data.unattributed_ms == a.data.unattributed_ms + b.data.unattributed_ms
    events = merged.events()[["op", "process", "start_ms"]].to_numpy().tolist()
    assert events == [["log", "1", 0.0], ["log", "2", 1.0], ["add", "1", 2.0]]
    assert b.events().start_ms.tolist() == [0.0]


def test_data_flows_within_a_part_and_never_between_parts():
    part = recorded()
    own, both = part.data.events, whichloop.merge([part, part]).data.events
    first = both[both["loop"] < len(part.loops)]
    second = both[both["loop"] >= len(part.loops)]
    assert np.intersect1d(first["writes"], second["reads"]).tolist() in ([], [0])
    for events in (first, second):
        flows = [each["writes"][:, None, None] == each["reads"] for each in (events, own)]
        np.testing.assert_array_equal(*flows)


def test_events_are_bounded_and_totals_are_not():
    parts = [made_up(row("log", 1.0), started_ns=i * 10**6).data for i in range(5)]
    merged = whichloop.Profile(merging.merge(parts, max_events=3))
    assert merged.events().start_ms.tolist() == [2.0, 3.0, 4.0]
    assert (merged.dropped_events, calls(merged, "log")) == (2, {"log": 5})


def test_unlike_machines_are_noted():
    merged = whichloop.merge([made_up(), made_up(numpy="2.4.6")])
    assert "unlike machines: NumPy 2.0.0 on x86_64 X86_V3; NumPy 2.4.6" in str(merged)


def test_wrong_arguments():
    with pytest.raises(ValueError, match="at least one"):
        whichloop.merge([])
    with pytest.raises(TypeError, match="list of profiles"):
        whichloop.merge(made_up())
    with pytest.raises(TypeError, match=r"whichloop\.load"):
        whichloop.merge(["run.json"])


def test_elapsed_time_counts_overlap_once_and_gaps_not_at_all():
    a, b, c = (made_up(row("log", 8.0), started_ns=ms * 10**6) for ms in (0, 4, 1000))
    assert (a.wall_ms, a.elapsed_ms) == (10.0, 10.0)
    for merged in (whichloop.merge([a, b, c]), whichloop.merge([whichloop.merge([a, c]), b])):
        assert (merged.wall_ms, merged.elapsed_ms) == (30.0, 24.0)
    assert "Wall time: 10.0 ms => 14.0 ms" in repr(whichloop.compare(a, whichloop.merge([a, b])))
