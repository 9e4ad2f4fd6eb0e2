"""A shim for tools that want one. The project is described in pyproject.toml."""

from setuptools import setup

setup()
