"""Tracing and acceleration on the same pointers, and a small library in C to put there."""

import ctypes
import itertools
import subprocess
import sysconfig
from contextlib import ExitStack

import numpy as np
import pytest

import whichloop
from platforms import needs
from recorded import calls_in
from whichloop import _recorder

X = np.linspace(1, 2, 500)

SOURCE = """
typedef void *(*function)(void *, void *, void *, void *, void *);
struct replaced { void *handler; function original; long *count; };
void *counted(void *a, void *b, void *c, void *d, void *e, struct replaced *replaced) {
    ++*replaced->count;
    return replaced->original(a, b, c, d, e);
}
"""


class Subclass(np.ndarray):
    pass


def compile_c(folder, name, source, *options):
    (folder / "source.c").write_text(source)
    command = ["cc", "-shared", "-fPIC", "source.c", "-o", name, *options]
    subprocess.run(command, cwd=folder, check=True)
    return str(folder / name)


@pytest.fixture(scope="module")
def counted(tmp_path_factory):
    library = ctypes.CDLL(compile_c(tmp_path_factory.mktemp("c"), "counted.so", SOURCE))
    return ctypes.cast(library.counted, ctypes.c_void_p).value


COUNT = ctypes.c_long()
LOOP = np.cbrt.types.index("d->d")
CASES = {
    "call": (lambda p, *f: p.replace_call(np.cbrt, *f), lambda: np.cbrt(X), "cbrt"),
    "loop": (lambda p, *f: p.replace_loop(np.cbrt, LOOP, *f), lambda: np.cbrt(X), "cbrt"),
    "method": (lambda p, *f: p.replace_method(np.ufunc.reduce, *f), X.sum, "add.reduce"),
    "indexing": (
        lambda p, f, count: p.replace_indexing(f, 0, count),
        lambda: X.view(Subclass)[[0]],
        "getitem",
    ),
    "allocator": (lambda p, f, count: p.replace_allocator(f, 0, 0, 0, count), X.copy, "copy"),
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("entries", [("trace", "patch"), ("patch", "trace")])
@pytest.mark.parametrize("exits", [("trace", "patch"), ("patch", "trace")])
def test_layers_come_and_go_in_any_order(counted, case, entries, exits):
    replace, work, op = CASES[case]
    patches, stack, active, traced = _recorder.Patches(), ExitStack(), set(), 0
    before = hash(np.add.reduce)
    for step in itertools.chain(entries, exits):
        active ^= {step}
        if step == "trace" and step in active:
            profile = stack.enter_context(whichloop.trace())
        elif step == "trace":
            stack.close()
        elif step in active:
            replace(patches, counted, ctypes.addressof(COUNT))
        else:
            patches.undo()
        COUNT.value = 0
        work()
        traced += "trace" in active
        assert (COUNT.value, hash(np.add.reduce)) == ("patch" in active, before)
    assert calls_in(profile)[op] == traced


def test_a_pointer_that_another_tool_changed_is_left_alone(counted):
    pointer = ctypes.c_void_p(counted)
    patches = _recorder.Patches()
    assert patches.replace_pointer(ctypes.addressof(pointer), counted) == counted
    assert pointer.value != counted
    pointer.value = 8
    patches.undo()
    assert pointer.value == 8


@needs("Linux")
def test_blas_is_seen_in_a_file_of_any_name(tmp_path):
    routines = """
        void dgemm_(void) {}
        void dpotri_(void) {}
        void spotri_(void) {}
        int scount_(void) { return 42; }
    """
    compile_c(tmp_path, "libnumerics.so", routines)
    caller = compile_c(
        tmp_path,
        "caller" + sysconfig.get_config_var("EXT_SUFFIX"),
        "void dpotri_(void); int scount_(void); int run(void) { dpotri_(); return scount_(); }",
        *("-L.", "-lnumerics", f"-Wl,-rpath,{tmp_path}"),
    )
    run = ctypes.CDLL(caller).run
    with whichloop.trace() as profile:
        assert run() == 42
    assert calls_in(profile) == {"dpotri": 1}
