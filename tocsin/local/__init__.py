"""The local stack: real servers on loopback, for development, tests and benchmarks."""

from tocsin.local.folder import find_stack

__all__ = ["find_stack"]
