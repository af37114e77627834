"""Which parts of a total ask the same questions, and so are not independent evidence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

from ..domain.items import Floats, Integers, ItemSet, fingerprint_parts
from ..domain.method_changes import MethodChange, as_in_1_0
from ..domain.notices import Notice
from ..domain.notices.comparing import SHARED_QUESTIONS
from .measurements import Measurement

# Less than this share of their items moves no interval noticeably.
LEAST_OVERLAP = 0.02
# In standard errors. It is high because sixty benchmarks make 1,770 pairs.
LEAST_AGREEMENT = 4.5
RUNS_AVERAGED = 8


class Overlap(NamedTuple):
    """For each two parts, the correlation of their scores if shared questions move as one. None if none are shared."""

    # Of questions with equal texts.
    by_text: Floats | None = None
    # Also of equal ids that are hard in both parts, which finds translations. Equal ids alone prove nothing, as most
    # benchmarks count from zero.
    likely: Floats | None = None

    @property
    def is_all_by_text(self) -> bool:
        return self.by_text is not None and self.likely is not None and bool((self.by_text == self.likely).all())


def question_overlap(parts: Sequence[Sequence[Measurement]]) -> Overlap:
    per_item = [[each for each in runs if each.items is not None] for runs in parts]
    item_sets = [runs[0].items if runs else None for runs in per_item]
    if sum(items is not None for items in item_sets) < 2:
        return Overlap()
    by_id = _table([_hashes(items.ids if items else ()) for items in item_sets], list(map(_difficulties, per_item)))
    squares = by_id.multiply(by_id)
    agree = _products(by_id) > LEAST_AGREEMENT * np.sqrt(_products(squares))
    by_id.data[:] = 1
    questions = [np.unique(_questions(items)) for items in item_sets]
    by_text = _table(questions, [np.ones(len(each)) for each in questions])
    sizes = np.sqrt([len(items) if items else 1 for items in item_sets])
    shared = _products(by_text)
    return Overlap(
        *(_notable(each / np.outer(sizes, sizes)) for each in (shared, np.maximum(shared, _products(by_id) * agree)))
    )


def overlap_notices(overlap: Floats | None, benchmarks: Sequence[str], allowed_for: bool = True) -> list[Notice]:
    if overlap is None:
        return []
    names = [name for name, row in zip(benchmarks, overlap, strict=True) if row.sum() > 1]
    return [SHARED_QUESTIONS(benchmarks=names, **({} if allowed_for else {"suspected": True}))]


def _notable(shares: Floats) -> Floats | None:
    shares[shares < LEAST_OVERLAP] = 0
    np.fill_diagonal(shares, 1)
    return None if np.count_nonzero(shares) == len(shares) or as_in_1_0(MethodChange.SHARED_QUESTIONS) else shares


def _difficulties(runs: Sequence[Measurement]) -> Floats:
    """How much better than usual the runs did on each of the first one's items."""
    if not runs or runs[0].items is None:
        return np.zeros(0)
    ids = runs[0].items.ids
    means = [each.scores.means for each in runs[:RUNS_AVERAGED] if each.scores and each.items and each.items.ids == ids]
    sign = 1 if runs[0].metric.higher_is_better else -1
    centred = (np.nan_to_num(each - np.nanmean(each)) for each in means if not np.isnan(each).all())
    return sign * sum(centred, np.zeros(len(means[0])))


def _questions(items: ItemSet | None) -> Integers:
    questions = (fingerprint_parts(each)[0] for each in (items and items.fingerprints) or ())
    return _hashes([question for question in questions if question])


def _hashes(texts: Sequence[str]) -> Integers:
    return np.fromiter(map(hash, texts), np.int64, len(texts))


def _table(keys: Sequence[Integers], values: Sequence[Floats]) -> "scipy.sparse.csr_array":
    """A row for each part, and a column for each key. SciPy loads `sparse` only now, which spares every start."""
    distinct, columns = np.unique(np.concatenate(keys), return_inverse=True)
    starts = np.cumsum([0, *map(len, keys)])
    return scipy.sparse.csr_array((np.concatenate(values), columns, starts), shape=(len(keys), max(len(distinct), 1)))


def _products(table: "scipy.sparse.csr_array") -> Floats:
    products: Floats = (table @ table.T).toarray()
    return products
