"""Work that would otherwise double the first visitor's wait."""

from .charts.figures import Caption, error_bars, figure
from .rendering import templates

# Compiling every template would add more than a second to the start.
_FIRST_TEMPLATES = (
    "base.html",
    "boards/",
    "pages/home.html",
    "pages/leaderboard.html",
    "pages/report.html",
    "pages/table.html",
    "pages/votes.html",
    "parts/benchmarks.html",
    "parts/comparison/forms.html",
    "parts/sides.html",
    "parts/tag_bar.html",
    "parts/actions.html",
    "parts/fields.html",
    "parts/languages.html",
    "parts/navigation.html",
    "parts/ui.html",
    "shares/form.html",
    "shares/pieces.html",
    "views/leaderboard.html",
    "views/report.html",
    "views/table.html",
    "views/votes.html",
)


def warm_up() -> None:
    for name in templates.list_templates(filter_func=lambda name: name.startswith(_FIRST_TEMPLATES)):
        templates.get_template(name)
    # Plotly loads each property's validator on first use.
    figure([error_bars([], [], [], 1)], Caption("", ""), height=100)
