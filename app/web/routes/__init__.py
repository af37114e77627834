"""One module for each feature, with its pages beside their JSON twins. Each has a `router`."""

import pkgutil
from importlib import import_module

from fastapi import APIRouter


def routers() -> list[APIRouter]:
    return [import_module(f"{__name__}.{feature.name}").router for feature in pkgutil.iter_modules(__path__)]
