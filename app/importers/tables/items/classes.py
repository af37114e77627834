"""Each class's recall, where a table has targets and predictions and one class dominates."""

import numpy as np

from ....domain.items import Floats
from ....domain.metrics import Aggregate
from ....domain.text import clean_name, shortened
from ..grid import Codes
from ..layout import Layout
from ..roles.predictions import plain_answer

MOST_CLASSES = 20
NAME_LENGTH = 60
# On fewer, a common answer may be common by chance.
LEAST_ITEMS = 20


def class_recalls(layout: Layout, rows: Codes, ids: Codes, scores: Floats) -> dict[str, Aggregate]:
    """Of one run's `rows` and their `scores`, the largest class first. `ids` has an entry for each row of the table."""
    if not ((target := layout.one("target")) and layout.one("prediction")):
        return {}
    rows, scores = rows[~np.isnan(scores)], scores[~np.isnan(scores)]
    if not np.isin(scores, (0, 1)).all():
        return {}
    _items, firsts, owners = np.unique(ids[rows], return_index=True, return_inverse=True)
    means = np.bincount(owners, scores) / np.bincount(owners)
    codes = target.codes[rows[firsts]]
    spellings = np.unique(codes).tolist()
    if len(means) < LEAST_ITEMS or len(spellings) > 3 * MOST_CLASSES:
        return {}
    classes: dict[str, list[int]] = {}
    for code in spellings:
        classes.setdefault(plain_answer(target.values[code]), []).append(code)
    classes.pop("", None)
    found = {
        shortened(clean_name(target.values[its[0]]), NAME_LENGTH): means[np.isin(codes, its)]
        for its in classes.values()
    }
    largest_first = sorted(found.items(), key=lambda each: (-len(each[1]), each[0]))
    sizes = [len(its) for _name, its in largest_first]
    if not (1 < len(sizes) <= MOST_CLASSES and 2 * sizes[0] >= len(means) and sizes[0] >= 2 * sizes[1]):
        return {}
    return {name: Aggregate(value=float(its.mean()), n=len(its)) for name, its in largest_first}
