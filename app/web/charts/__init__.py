"""Plotly figures of view models: one module for each page. Templates call them as `charts.MODULE.FUNCTION`."""

import pkgutil
from importlib import import_module
from types import ModuleType


def chart_functions() -> dict[str, ModuleType]:
    return {each.name: import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__)}
