"""Work that would otherwise double the first visitor's wait."""

from .charts.figures import error_bars, figure
from .rendering import templates

# Compiling every template would add more than a second to the start.
_LEADERBOARD_TEMPLATES = (
    "base.html",
    "boards/",
    "pages/leaderboard.html",
    "parts/actions.html",
    "parts/fields.html",
    "parts/languages.html",
    "parts/navigation.html",
    "parts/ui.html",
    "shares/form.html",
    "shares/pieces.html",
    "views/leaderboard.html",
)


def warm_up() -> None:
    for name in templates.list_templates(filter_func=lambda name: name.startswith(_LEADERBOARD_TEMPLATES)):
        templates.get_template(name)
    # Plotly loads each property's validator on first use.
    figure([error_bars([], [], [], 1)], "", height=100)
