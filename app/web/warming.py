"""Work that would otherwise double the first visitor's wait."""

from .charts.figures import Caption, error_bars, figure
from .rendering import templates

# Those of the pages of results. Compiling every template would add another half second to the start.
_PAGES = ("cost", "leaderboard", "matrix", "model", "quality", "report", "series", "suite", "table", "votes")
_FIRST_TEMPLATES = (
    *(f"{folder}/{name}.html" for folder in ("pages", "views") for name in _PAGES),
    "base.html",
    "boards/",
    "pages/home.html",
    "parts/benchmarks.html",
    "parts/comparison/forms.html",
    "parts/series_chart.html",
    "parts/sides.html",
    "parts/tag_bar.html",
    "parts/actions.html",
    "parts/fields.html",
    "parts/languages.html",
    "parts/navigation.html",
    "parts/ui.html",
    "shares/form.html",
    "shares/pieces.html",
    "suites/",
)


def warm_up() -> None:
    for name in templates.list_templates(filter_func=lambda name: name.startswith(_FIRST_TEMPLATES)):
        templates.get_template(name)
    # Plotly loads each property's validator on first use.
    figure([error_bars([], [], [], 1)], Caption("", ""), height=100)
