"""Made-up pairs of runs, compared over HTTP."""

import csv
import html
import io
import re
from itertools import count

import pytest

from tests.uploads import STATED, get_json, post_files, stored

_NUMBERS = count()


@pytest.fixture(scope="module")
def bench(module_client):
    """Each pair gets a benchmark of its own."""
    return Bench(module_client)


class Bench:
    def __init__(self, client):
        self.client = client

    def run(self, model, rows, benchmark, **answers):
        """`rows` are those of a long table, as dictionaries."""
        table = io.StringIO()
        writer = csv.DictWriter(table, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
        answers = STATED | {"model": model, "benchmark": benchmark} | answers
        files = {f"{model}.csv": table.getvalue()}
        [run] = stored(post_files(self.client, files, **{k: v for k, v in answers.items() if v is not None}))
        return run["id"]

    def pair(self, base, new, of_new=None, **answers):
        """`of_new` holds answers for the new run alone."""
        benchmark = f"quiz {next(_NUMBERS)}"
        return Compared(
            self.client,
            self.run(**{"model": "old", "rows": base, "benchmark": benchmark} | answers),
            self.run(**{"model": "young", "rows": new, "benchmark": benchmark} | answers | (of_new or {})),
        )

    def counts(self, base, new, **answers):
        return self.pair(*([{"successes": successes, "n": n}] for successes, n in (base, new)), **answers)

    def scores(self, base, new, **answers):
        return self.pair(items(base), items(new), **answers)

    def cells(self, both, only_new, only_base, neither, **answers):
        base = [1] * both + [0] * only_new + [1] * only_base + [0] * neither
        return self.scores(base, [1] * (both + only_new) + [0] * (only_base + neither), **answers)

    def repeats(self, base, new, **answers):
        return self.pair(repeated(base), repeated(new), **{"repeats": None, "temperature": 1} | answers)


class Compared:
    def __init__(self, client, base, new):
        self.client, self.ids = client, {"base": base, "new": new}

    def json(self, path="/api/v1/compare", **query):
        return get_json(self.client, path, **self.ids | query)

    def get(self, path="/compare", **query):
        return self.client.get(path, params=self.ids | query)

    def page(self, path="/compare", **query):
        """What a reader sees."""
        response = self.get(path, **query)
        assert response.status_code == 200, response.text
        return visible(response.text)


def items(scores, prefix="q", **columns):
    return [
        {"item_id": f"{prefix}{place:04d}", "score": score} | {name: values[place] for name, values in columns.items()}
        for place, score in enumerate(scores)
    ]


def repeated(rows):
    return [
        {"item_id": f"q{place:04d}", "repeat": repeat, "score": score}
        for place, row in enumerate(rows)
        for repeat, score in enumerate(row, start=1)
    ]


def visible(page):
    return " ".join(html.unescape(re.sub(r"<script.*?</script>|<[^>]+>", " ", page, flags=re.DOTALL)).split())


def limits(estimate):
    return [estimate["low"], estimate["high"]]
