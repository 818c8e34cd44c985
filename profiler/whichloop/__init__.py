"""Attribute a NumPy program's time to the loops that really ran. Start with `trace`.

PYTEST_DONT_REWRITE: pytest loads this package as a plugin, and it has no asserts to rewrite.
"""

from importlib import import_module

__version__ = "0.1.0"

# Each public name and its module. They load on first use, which keeps the import cheap.
# A module must not share a name with a function: importing it would hide that function.
_HOMES = {
    "Acceleration": "frontends.accelerate",
    "accelerate": "frontends.accelerate",
    "Advice": "analysis.advice",
    "Loop": "model.data",
    "Profile": "profile",
    "explain": "frontends.explain",
    "features": "frontends.features",
    "loops_of": "frontends.explain",
    "Comparison": "frontends.compare",
    "ProfileError": "model.saving",
    "compare": "frontends.compare",
    "load": "model.saving",
    "load_ipython_extension": "frontends.notebook",
    "merge": "model.merging",
    "region": "frontends.trace",
    "targets": "frontends.targets",
    "trace": "frontends.trace",
}

__all__ = sorted([*_HOMES, "kernels"])

TYPE_CHECKING = False
if TYPE_CHECKING:
    from whichloop.analysis.advice import Advice as Advice
    from whichloop.frontends.accelerate import Acceleration as Acceleration
    from whichloop.frontends.accelerate import accelerate as accelerate
    from whichloop.frontends.compare import Comparison as Comparison
    from whichloop.frontends.compare import compare as compare
    from whichloop.frontends.explain import explain as explain
    from whichloop.frontends.explain import loops_of as loops_of
    from whichloop.frontends.features import features as features
    from whichloop.frontends.targets import targets as targets
    from whichloop.frontends.trace import region as region
    from whichloop.frontends.trace import trace as trace
    from whichloop.model.data import Loop as Loop
    from whichloop.model.merging import merge as merge
    from whichloop.model.saving import ProfileError as ProfileError
    from whichloop.model.saving import load as load
    from whichloop.profile import Profile as Profile


def __getattr__(name: str) -> object:
    if name == "kernels":
        return import_module("whichloop.kernels")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"whichloop.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
