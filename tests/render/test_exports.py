import csv
import json
import threading

import numpy as np
import pandas as pd
import pytest

import whichloop
from fronts import AWKWARD, made_up, recorded, row


def test_csv_holds_the_frame(tmp_path):
    profile, by = recorded(), ["region", "loop"]
    profile.to_csv(tmp_path / "table.csv", by)
    read, frame = pd.read_csv(tmp_path / "table.csv"), profile.to_frame(by)
    assert list(read) == list(frame)
    assert set(read.region.dropna()) == {AWKWARD}
    assert read.calls.tolist() == frame.calls.tolist()
    np.testing.assert_allclose(read.self_ms, frame.self_ms)


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "\r\n=1"])
def test_no_name_becomes_a_formula(name, tmp_path):
    made_up(row("log", 1.0, region=name, thread="a;=1")).to_csv(
        tmp_path / "t", ["region", "thread"]
    )
    with open(tmp_path / "t", encoding="utf-8-sig", newline="") as file:
        assert [line["region"] for line in csv.DictReader(file)] == ["'" + name]
    assert '"a;=1"' in (tmp_path / "t").read_text("utf-8")


def test_a_chrome_trace_has_threads_regions_and_loops(tmp_path):
    x = np.ones(1000)
    with whichloop.trace() as profile:
        for _ in range(2):
            with whichloop.region(AWKWARD):
                np.log(x), np.exp(x)
            np.sin(x)
        thread = threading.Thread(target=lambda: np.cos(x), name="helper")
        thread.start()
        thread.join()
    profile.to_chrome_trace(tmp_path / "trace.json")
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    threads = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
    ops, regions = ([e for e in events if e.get("cat") == kind] for kind in ("op", "region"))
    assert [(e["name"], threads[e["tid"]]) for e in ops[-2:]] == [
        ("sin", "MainThread"),
        ("cos", "helper"),
    ]
    np.testing.assert_allclose([e["dur"] for e in ops], profile.events().duration_ms * 1e3)
    assert ops[0]["args"]["signature"] == "float64->float64" and ops[0]["args"]["file"] == __file__
    assert [e["name"] for e in regions] == [AWKWARD] * 2
    for region in regions:
        inside = [e["name"] for e in ops if 0 <= e["ts"] - region["ts"] < region["dur"]]
        assert inside == ["log", "exp"]


def test_an_empty_profile_exports(tmp_path):
    made_up().to_chrome_trace(tmp_path / "trace.json")
    assert json.loads((tmp_path / "trace.json").read_text())["traceEvents"] == []
    made_up().to_csv(tmp_path / "table.csv")
    assert pd.read_csv(tmp_path / "table.csv").empty
