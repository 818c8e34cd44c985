import copy
import dataclasses
import json
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import whichloop
from fronts import AWKWARD, calls, made_up, recorded, row
from whichloop.model import saving
from whichloop.model.keys import KEYS

SAMPLES = Path(__file__).parents[1] / "samples"
EXAMPLES = int(os.environ.get("WHICHLOOP_FUZZ", 150))


@pytest.fixture(scope="module")
def profile():
    return recorded()


@pytest.fixture
def saved(profile, tmp_path):
    profile.save(tmp_path / "run.json")
    return tmp_path / "run.json"


def assert_same(a, b):
    np.testing.assert_array_equal(a.data.events, b.data.events, strict=True)
    assert dataclasses.replace(a.data, events=None) == dataclasses.replace(b.data, events=None)


def test_a_loaded_profile_reads_the_same(profile, saved):
    loaded = whichloop.load(saved)
    assert_same(loaded, profile)
    assert str(loaded) == str(profile)
    assert loaded.advice() == profile.advice()
    assert loaded.events().equals(profile.events())
    assert loaded.data.machine.numpy == np.__version__


@pytest.mark.parametrize("name", [AWKWARD, "", "\udc80\0\r\n\u2028😀"])
def test_any_text_survives(name, tmp_path):
    made_up(row("log", 1.0, region=name)).save(tmp_path / "run.json")
    assert whichloop.load(tmp_path / "run.json").loops[0].region == name


def test_an_empty_profile_survives(tmp_path):
    made_up().save(tmp_path / "run.json")
    assert_same(whichloop.load(tmp_path / "run.json"), made_up())


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\r\n"), ("utf-8-sig", "\r"), ("utf-16", "\r\n")]
)
def test_an_editor_changes_nothing(profile, saved, encoding, newline):
    text = json.dumps(
        json.loads(saved.read_text()), indent="\t", ensure_ascii=False, sort_keys=True
    )
    saved.write_text(f"\n{text}\n\n", encoding=encoding, newline=newline)
    assert_same(whichloop.load(saved), profile)
    assert str(whichloop.load(saved)) == str(profile)


@pytest.mark.parametrize("version", range(1, saving.VERSION + 1))
def test_every_format_version_still_loads(version, tmp_path):
    sample = whichloop.load(SAMPLES / f"version-{version}.json")
    assert calls(sample, "log", by="region") == {AWKWARD: 3}
    assert (sample.data.machine.numpy, len(sample.events())) == ("2.4.6", 8)
    assert "float64 reversed, scalar via libm:log" in str(sample)
    if version > 1:
        assert sample.to_frame("call").set_index("call").waiting_ms["time.sleep"] > 0
    read_in_every_way(sample, tmp_path)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[: len(text) // 2], "truncated"),
        (lambda text: b"", "is empty"),
        (lambda text: b'{"traceEvents": []}', "not a whichloop profile"),
        (lambda text: b'["whichloop-profile"]', "not a whichloop profile"),
        (lambda text: b"\x80\x04\x95pickle", "not a whichloop profile"),
        (lambda text: b"[" * 100_000 + text, "not valid JSON"),
        (lambda text: text.replace(b'"version":3', b'"version":99'), "newer whichloop.*99"),
        (lambda text: text.replace(b'"calls":1', b'"calls":"1"'), r"Expected `int`.*calls"),
        (lambda text: text.replace(b'"calls":1', b'"calls":0'), r">= 1.*calls"),
        (lambda text: text.replace(b'"flops":0.0', b'"flops":NaN'), r">= 0.*flops"),
        (lambda text: text.replace(b'"loop":[0', b'"loop":[999'), "events.loop is out of range"),
        (lambda text: text.replace(b'"depth":[', b'"depth":[0,'), "events.depth has"),
    ],
)
def test_a_bad_file_gets_its_cause(saved, spoil, cause):
    saved.write_bytes(spoil(saved.read_bytes()))
    with pytest.raises(whichloop.ProfileError, match=f"run.json .*{cause}"):
        whichloop.load(saved)


def test_an_oversized_file_is_refused_unread(saved):
    with pytest.raises(whichloop.ProfileError, match="too large"):
        whichloop.load(saved, max_bytes=100)
    os.truncate(saved, 1 << 36)
    with pytest.raises(whichloop.ProfileError, match="too large"):
        whichloop.load(saved)


def test_a_failed_save_keeps_the_old_file(saved, monkeypatch):
    def full_disk(descriptor):
        raise OSError("no space left")

    before = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="no space"):
        made_up().save(saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_saving_keeps_links_and_permissions(saved):
    saved.chmod(0o640)
    link = saved.with_name("link.json")
    link.symlink_to(saved)
    made_up().save(link)
    assert link.is_symlink() and saved.stat().st_mode & 0o777 == 0o640
    assert whichloop.load(saved).loops == []


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"nowhere/run\.json"):
        made_up().save(tmp_path / "nowhere" / "run.json")


def read_in_every_way(profile, folder):
    assert "Total OP Time" in str(profile)
    for key in KEYS:
        profile.table(key)
    assert profile.to_frame(["line", "loop"]).calls.sum() == sum(x.calls for x in profile.loops)
    assert len(profile.events()) == len(profile.data.events)
    try:
        profile.fusion()
    except ValueError as error:
        assert "no machine rates" in str(error)
    profile.to_chrome_trace(folder / "trace.json")
    json.loads((folder / "trace.json").read_text())
    profile.to_csv(folder / "table.csv", ["region", "loop"])
    profile.to_html(folder / "report.html", before=whichloop.merge([profile, profile]))


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


DOCUMENTS = [json.loads(path.read_text()) for path in sorted(SAMPLES.glob("version-*.json"))]
NUMBERS = [0, 1, -1, 2, 0.5, 1e-320, 1e30, 2**31, 2**62, 2**64, float("nan"), float("inf")]
WORDS = ["", "x", "\udc80", "->", "object", "matmul", "reduction", "simd", "a,b,c->d,e", "dgemm"]
REMOVED = object()


@settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_a_damaged_file_is_refused_or_reads_in_every_way(tmp_path, data):
    document = copy.deepcopy(data.draw(st.sampled_from(DOCUMENTS)))
    for _ in range(data.draw(st.integers(1, 3))):
        *parents, last = data.draw(st.sampled_from(list(places(document))[1:]))
        holder = document
        for key in parents:
            holder = holder[key]
        alike = NUMBERS if isinstance(holder[last], int | float) else WORDS
        holder[last] = data.draw(st.sampled_from([*alike, None, [], {}, REMOVED]))
        if holder[last] is REMOVED:
            del holder[last]
    try:
        profile = whichloop.Profile(saving.loads(json.dumps(document), "fuzzed"))
    except whichloop.ProfileError as error:
        assert str(error).startswith("fuzzed ")
    else:
        read_in_every_way(profile, tmp_path)
