"""Write a table to disk and read it as an import does."""

import numpy as np

from tests.reading import read


def read_table(folder, content, *answers, name="table.csv", **reading):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read(path, set=answers, **reading)


def score_of(data, metric=None):
    """The mean and the number of items."""
    metric = data.run.metric(metric) if metric else data.run.headline
    if metric.name in data.scores:
        scores = data.scores[metric.name]
        return round(float(np.nanmean(scores.means)), 9), scores.scored
    return round(metric.reported.value, 9), metric.reported.n


def scores_of(prepared):
    assert not prepared.questions, prepared.questions
    assert "file_skipped" not in codes(prepared), refusal(prepared)
    return {(data.run.model, data.run.benchmark): score_of(data) for data in prepared.runs}


def codes(prepared):
    on_runs = [each for data in prepared.runs for holder in (data.run, *data.run.metrics) for each in holder.notices]
    return {notice.code for notice in [*prepared.notices, *on_runs]}


def refusal(prepared):
    assert not prepared.runs
    return " ".join(notice.message for notice in prepared.notices if notice.code == "file_skipped")


def question(prepared):
    assert not prepared.runs
    [asked] = prepared.questions
    return asked
