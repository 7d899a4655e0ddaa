"""Finds the modules of a package, so that a new command or section is one new file."""

from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType


def names_in(package: ModuleType) -> list[str]:
    return [found.name for found in iter_modules(package.__path__)]


def modules_in(package: ModuleType, *only: str) -> dict[str, ModuleType]:
    return {name: import_module(f"{package.__name__}.{name}") for name in only or names_in(package)}
