"""The kernels' extension modules, for setup.py."""

from setuptools import Extension


def extensions() -> list[Extension]:
    return []
