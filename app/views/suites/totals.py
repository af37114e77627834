"""The composites of several models, and the tests between them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...analysis.alignment import Alignment
from ...domain.lazy import cached_property
from ...stats import Composite, Inference, Pairwise, Sample, flipped, pairwise
from .assumptions import assuming, lacks_n
from .draws import Draw


def total_of(draws: Sequence[Draw], model: str, samples: Sequence[Sample] | None = None) -> Composite:
    """`samples` stand in for the model's own, one for each part. A part where lower is better is turned round."""
    own = [each.used[model] for each in draws]
    parts = [
        sample if measurement.metric.higher_is_better else flipped(sample)
        for measurement, sample in zip(own, samples or [each.sample for each in own], strict=True)
    ]
    return Composite(parts, [each.part.weight for each in draws], overlap=draws[0].overlap)


@dataclass(frozen=True, eq=False)
class Lineup:
    """Models that have every part, with each part's items laid side by side."""

    draws: Sequence[Draw]
    models: Sequence[str]

    @cached_property
    def open_parts(self) -> list[str]:
        """The benchmarks on which one of the models states no n."""
        return [each.part.benchmark for each in self.draws if any(lacks_n(each.stated[name]) for name in self.models)]

    def tests(self, inference: Inference, n: int | None = None) -> Pairwise:
        """With `n` as the number of items wherever none is stated."""
        totals = [
            total_of(self.draws, model, [self._sample(part, place, n) for part in range(len(self.draws))])
            for place, model in enumerate(self.models)
        ]
        return pairwise(totals, self._paired, inference)

    def _sample(self, part: int, place: int, n: int | None) -> Sample:
        drawn = self.draws[part]
        stated = drawn.stated[self.models[place]]
        if n is not None and lacks_n(stated):
            return assuming(stated, n, drawn.part.assumed_sd).sample
        return self._alignments[part].pairable_samples[place]

    @cached_property
    def _alignments(self) -> list[Alignment]:
        return [Alignment([each.used[model] for model in self.models]) for each in self.draws]

    @cached_property
    def _paired(self) -> NDArray[np.bool_]:
        return np.stack([each.paired for each in self._alignments], axis=-1)
