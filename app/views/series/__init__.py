"""A series' curves: whether it is still improving, which point is best, and where it dropped."""

from .building import series_curves
from .query import SeriesQuery
from .view import SeriesCurves

__all__ = ["SeriesCurves", "SeriesQuery", "series_curves"]
