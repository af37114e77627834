import pytest

from tests.importers.harness_files import SUMMARY, opencompass, scores_of, write
from tests.reading import read

EXPECTED = {("a", "gsm8k"): 0.75, ("b", "gsm8k"): 0.005, ("a", "exam"): 0.505}
MARKDOWN = "\n".join(f"| {line.replace(',', ' | ')} |" for line in SUMMARY.replace("\n", "\n---,---\n", 1).splitlines())
TEXT = (
    f"1\ntabulate format\n{'^' * 128}\ndataset  version\n{'$' * 128}\ncsv format\n{SUMMARY}\n{'$' * 128}\nraw, format"
)


def reported(result):
    return {(data.run.model, data.run.benchmark): data.run.headline.reported.value for data in result.runs}


@pytest.mark.parametrize(
    "text",
    [SUMMARY, MARKDOWN, TEXT, SUMMARY.replace(",", ";").replace(".", ","), f"Scores\n\n{SUMMARY.replace(',', chr(9))}"],
    ids=["csv", "markdown", "txt", "semicolons", "titled tabs"],
)
def test_percentages_become_fractions_and_a_dash_is_no_score(tmp_path, text):
    assert reported(read(write(tmp_path / "summary", text))) == pytest.approx(EXPECTED)


def test_the_three_copies_of_a_summary_are_read_once(tmp_path):
    write(opencompass(tmp_path) / "summary/summary_1.md", MARKDOWN)
    write(tmp_path / "summary/summary_1.txt", TEXT)
    result = read(tmp_path)
    assert (len(result.runs), result.notices) == (3, [])


def test_datasets_join_a_group_only_where_they_reproduce_its_average(tmp_path):
    exam = read(opencompass(tmp_path)).runs[0].run
    assert (set(exam.headline.reported.subjects), exam.headline.conditions["aggregation"]) == ({"law", "art"}, "macro")
    apart = reported(read(opencompass(tmp_path, SUMMARY.replace("50.50", "45.00"))))
    assert (apart["a", "exam"], apart["a", "exam-law"]) == (45, 0.4)


def test_details_count_only_where_they_reproduce_the_summary(tmp_path):
    [with_items] = [data for data in read(opencompass(tmp_path)).runs if data.scores]
    assert scores_of(with_items) == {"0": 1, "1": 1, "2": 0, "3": 1}
    result = read(opencompass(tmp_path, correct=(True, False)))
    assert not any(data.scores for data in result.runs)
    assert "do not reproduce" in result.notices[0].message


def test_an_unquoted_comma_in_a_metric_shifts_no_score(tmp_path):
    path = write(tmp_path / "s.csv", "dataset,version,metric,mode,a", "chat,abc123,tone, overall,gen,7.50")
    assert reported(read(path)) == {("a", "chat"): 7.5}
    result = read(write(path, "dataset,version,metric,mode,a", "chat,abc123,tone,gen,7,50"))
    assert not result.runs
    assert "Line 2" in result.notices[0].message


def test_names_keep_their_letters_and_another_encoding_is_asked_about(tmp_path):
    path, text = tmp_path / "s.csv", "dataset,version,metric,mode,모델\n수능,2837,accuracy,gen,50"
    path.write_bytes(text.encode())
    assert reported(read(path)) == {("모델", "수능"): 0.5}
    path.write_bytes(text.encode("cp949"))
    assert [question.option for question in read(path).questions] == ["encoding"]
    [data] = read(path, set=["encoding=cp949"]).runs
    assert (data.run.model, data.run.conditions["prompt_template"]) == ("모델", "prompt hash 002837")


def test_a_column_of_text_is_a_note_and_no_model(tmp_path):
    path = write(tmp_path / "s.csv", "dataset,version,metric,mode,a,note", "gsm8k,/,accuracy,gen,96.13,8 cards")
    [data] = read(path).runs
    assert (data.run.model, data.run.recorded) == ("a", {"note": "8 cards"})
    assert "prompt_template" not in data.run.conditions


@pytest.mark.parametrize(("shards", "n"), [({"": 4}, 4), ({"_0": 5, "_1": 3}, 8), ({"_0": 5}, None)])
def test_the_predictions_give_n_where_a_count_of_them_gives_the_score(tmp_path, shards, n):
    write(tmp_path / "summary/s.csv", "dataset,version,metric,mode,a", "gsm8k,1d7fe4,accuracy,gen,75.00")
    for suffix, size in shards.items():
        rows = {str(index): {"prediction": "1", "gold": "1"} for index in range(size)}
        write(tmp_path / f"predictions/a/gsm8k{suffix}.json", rows)
    assert read(tmp_path).runs[0].run.headline.reported.n == n
