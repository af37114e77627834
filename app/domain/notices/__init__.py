"""Every notice that the product can give, in one module for each area."""

import pkgutil
from importlib import import_module

from .kinds import CATALOGUE, Notice, NoticeKind, Severity, ranked

__all__ = ["CATALOGUE", "Notice", "NoticeKind", "Severity", "ranked"]

# A stored notice is shown long after the code that raised it ran, so every area is always in the catalogue.
for _area in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_area.name}")
