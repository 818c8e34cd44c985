"""Attribute a NumPy program's time to the loops that really ran. Start with `trace`.

PYTEST_DONT_REWRITE: pytest loads this package as a plugin, and it has no asserts to rewrite.
"""

from importlib import import_module

__version__ = "0.1.0"

# Each public name and its module. They load on first use, which keeps the import cheap.
# A module must not share a name with a function: importing it would hide that function.
_HOMES = {
    "Acceleration": "acceleration",
    "accelerate": "acceleration",
    "Advice": "advice",
    "Loop": "data",
    "Profile": "profile",
    "explain": "explaining",
    "features": "capabilities",
    "loops_of": "explaining",
    "Comparison": "comparing",
    "ProfileError": "saving",
    "compare": "comparing",
    "load": "saving",
    "load_ipython_extension": "notebook",
    "merge": "merging",
    "region": "tracing",
    "targets": "dispatch",
    "trace": "tracing",
}

__all__ = sorted([*_HOMES, "kernels"])

TYPE_CHECKING = False
if TYPE_CHECKING:
    from whichloop.acceleration import Acceleration as Acceleration
    from whichloop.acceleration import accelerate as accelerate
    from whichloop.advice import Advice as Advice
    from whichloop.capabilities import features as features
    from whichloop.comparing import Comparison as Comparison
    from whichloop.comparing import compare as compare
    from whichloop.data import Loop as Loop
    from whichloop.dispatch import targets as targets
    from whichloop.explaining import explain as explain
    from whichloop.explaining import loops_of as loops_of
    from whichloop.merging import merge as merge
    from whichloop.profile import Profile as Profile
    from whichloop.saving import ProfileError as ProfileError
    from whichloop.saving import load as load
    from whichloop.tracing import region as region
    from whichloop.tracing import trace as trace


def __getattr__(name: str) -> object:
    if name == "kernels":
        return import_module("whichloop.kernels")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"whichloop.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
