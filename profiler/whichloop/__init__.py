"""Attribute a NumPy program's time to the loops that really ran. Start with `trace`.

PYTEST_DONT_REWRITE: pytest loads this package as a plugin, and it has no asserts to rewrite.
"""

__version__ = "0.1.0"

# Each public name and its module. They load on first use, which keeps the import cheap.
_MODULES = {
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
    "load": "profile",
    "load_ipython_extension": "frontends.notebook",
    "merge": "profile",
    "region": "frontends.region",
    "targets": "frontends.targets",
    "trace": "frontends.trace",
}

__all__ = sorted([*_MODULES, "kernels"])


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from whichloop.model.imports import load

    if name == "kernels":
        return load("whichloop.kernels")
    value = globals()[name] = getattr(load(f"whichloop.{_MODULES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
