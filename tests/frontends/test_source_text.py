"""A profile holds the text of the lines that took time, as it was when they were loaded."""

import runpy

import numpy as np
import pytest

import whichloop
from fronts import write
from whichloop.profile import resolved
from whichloop.resolve.sites import Sites
from whichloop.resolve.source_files import Outline

MODEL = """\
    import numpy as np
    TOKEN = "secret"
    class Model:
        def step(
            self, x
        ):
            key = "secret"
            for _ in range(2):
                if key != "another secret":
    # a secret comment
                    np.sin(
                        x
                    )
            return "secret"
"""


@pytest.fixture
def model(tmp_path):
    write(tmp_path / "model.py", MODEL)
    return tmp_path / "model.py", runpy.run_path(str(tmp_path / "model.py"))["Model"]().step


def test_only_lines_that_took_time_and_their_headers_are_kept(model):
    path, step = model
    with whichloop.trace() as profile:
        step(np.ones(9))
    kept = resolved(profile).data.sources[str(path)]
    assert {3, 4, 8, 11, 12, 13} <= set(kept) and "secret" not in str(kept)


def test_a_loop_statement_does_not_bring_its_body(model):
    path, step = model
    sites = Sites()
    site = sites.name_span(str(path), "Model.step", 8, 8, 13, 17, step.__code__)
    assert site.expression == "for _ in range(2):" and set(sites.sources[str(path)]) == {3, 4, 8}


@pytest.mark.parametrize(
    ("old", "new", "source"),
    [
        ("np.sin", "np.cos", None),
        ("import", "\n\nimport", None),
        ("class", "not Python", None),
        ('return "secret"', "return 1", "np.sin("),
    ],
)
def test_an_edit_never_gives_the_wrong_text(model, old, new, source):
    path, step = model
    code = step.__code__
    path.write_text(path.read_text().replace(old, new))
    for known in (code, Outline(code.co_firstlineno, code.co_linetable)):
        sites = Sites()
        site = sites.name_span(str(path), "Model.step", 11, 16, 13, 17, known)
        assert (site.source and site.source.strip()) == source
        assert len(sites.notes) == (source is None)
