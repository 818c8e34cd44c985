"""Cython finds whichloop/emit.pxd on sys.path. There is nothing to link against."""

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup

extension = Extension("own_kernel", ["own_kernel.pyx"], include_dirs=[numpy.get_include()])
setup(ext_modules=cythonize([extension]))
