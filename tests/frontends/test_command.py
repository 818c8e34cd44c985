"""The commands other than `run`."""

import subprocess
import sys

import pytest

import whichloop
from fronts import AWKWARD, command, made_up, recorded, row


@pytest.fixture
def folder(tmp_path):
    base = row("add", 100.0, region=AWKWARD)
    for name, log in {
        "before": row("log", 10.0),
        "noisy": row("log", 10.9, line=50),
        "slower": row("log", 20.0),
        "oftener": row("log", 10.0, calls=2),
        "scalar": row("log", 10.0, ran="scalar"),
    }.items():
        made_up(base, log).save(tmp_path / f"{name}.json")
    return tmp_path


def test_report_merges_and_exports(folder):
    arguments = ["before.json", "slower.json", "--by=region", "--tablefmt=tsv", "-o", "all.csv"]
    done = command("report", *arguments, cwd=folder)
    cells = [[cell.strip() for cell in line.split("\t")] for line in done.stdout.splitlines()]
    assert [AWKWARD, "200.0", "100.0000", "2", "86.96"] in [each[:5] for each in cells]
    assert (folder / "all.csv").exists()


def test_report_on_a_terminal_that_has_no_unicode(folder):
    done = command("report", "before.json", "--by=region", cwd=folder, PYTHONIOENCODING="ascii")
    assert "<b>\\xe9" in done.stdout


@pytest.mark.parametrize(
    ("after", "failure"),
    [
        ("noisy", ""),
        ("slower", "FAILED: log slowed from 10.0 to 20.0 ms\n"),
        ("oftener", "FAILED: the calls of log went from 1 to 2\n"),
        (
            "scalar",
            "FAILED: a loop of log changed: "
            "float64 contiguous, simd256 => float64 contiguous, scalar\n",
        ),
    ],
)
def test_compare_fails_a_job(folder, after, failure):
    gates = ["--fail-on-loop-change", "--fail-on-count-change", "--fail-on-slowdown=1.1"]
    done = command("compare", "before.json", f"{after}.json", *gates, cwd=folder)
    assert (done.returncode, done.stderr) == (bool(failure), failure)
    assert "speed-up" in done.stdout


def test_compare_fails_nothing_unasked(folder):
    done = command("compare", "before.json", "scalar.json", "-o", "both.html", cwd=folder)
    assert done.returncode == 0
    assert "Before and after" in (folder / "both.html").read_text("utf-8")


def test_a_bad_file_is_told_from_a_failed_check(folder):
    (folder / "cut.json").write_bytes((folder / "before.json").read_bytes()[:300])
    done = command("compare", "before.json", "cut.json", cwd=folder)
    assert done.returncode == 2
    assert done.stderr.startswith("whichloop: cut.json is truncated")


def test_features_and_targets(tmp_path):
    assert "✔ baseline" in command("features", cwd=tmp_path).stdout
    done = command("targets", "--func", "^add$", "--signature", "float64", cwd=tmp_path)
    assert done.stdout.splitlines()[1].split()[:2] == ["add", "float64,float64->float64"]


def test_report_sections(folder):
    recorded().save(folder / "real.json")
    profile = whichloop.load(folder / "real.json")
    assert "Advice" in command("report", "real.json", "--by=line", "--top=1", cwd=folder).stdout
    done = command("report", "real.json", "--tree", "--advice", "--fusion", cwd=folder)
    parts = ["Total OP Time", profile.tree(), "Fusion:", "Advice", *map(str, profile.advice())]
    assert [part for part in parts if part not in done.stdout] == [], done.stderr


@pytest.mark.parametrize(("redirection", "status"), [(">&-", 0), ("2>&-", 0), (">/dev/full", 2)])
def test_report_without_a_place_to_print(folder, redirection, status):
    line = f'"$0" -m whichloop report before.json -o all.csv {redirection}'
    done = subprocess.run(["sh", "-c", line, sys.executable], cwd=folder, capture_output=True)
    assert done.returncode == status and (folder / "all.csv").exists()
    assert done.stderr == (b"whichloop: [Errno 28] No space left on device\n" if status else b"")
