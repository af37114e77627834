import pytest

from app.importers.recorded import arguments, pick, without_secrets
from tests.importers.harness_logs import GENERATION, inspect_log, only_run, results_of, written

SECRET = "S3CR3T"


@pytest.mark.parametrize(
    "value",
    [
        f"https://me:{SECRET}@host.example/v1",
        f"https://me:{SECRET}/more@host.example/v1",
        f"https://me:x@y,{SECRET}@host.example/v1",
        f"https://{SECRET}@host.example",
        f"https://host.example/v1?sig=a,{SECRET}",
        f"https://host.example/to/https://me:{SECRET}@other.example",
        f"model=m,api_key={SECRET},n=1",
        f"pretrained=m,token={SECRET}",
        f"openrouter_key={SECRET}",
        f'{{"apiKey": "{SECRET}"}}',
        f"Authorization: Bearer {SECRET}",
        f"Incorrect key provided: sk-proj-{SECRET * 5}",
        f'def judge():\n    return Client(api_key="{SECRET}")',
        {"config": [{"OPENAI_API_KEY": SECRET, "x-api-key": SECRET, "hfToken": SECRET}]},
        {"extra_headers": {"X-Team": SECRET}, "aws_secret_access_key": SECRET},
    ],
)
def test_credentials_are_removed(value):
    assert SECRET not in repr(without_secrets(value))


@pytest.mark.parametrize(
    "value",
    [
        "base_url=http://localhost:8000,model=org/name@step1",
        "base_url=http://localhost:8000/v1/@org/name",
        "max_tokens=3,eos_token=</s>,tokenizer=gpt2",
        "Key: {{key}}\nPassword: {{guess}}",
        "def best(rows):\n    return max(rows, key=len)",
        "task-specific-instruction-following-large",
        {"answer_key": "gold", "think_end_token": "</think>", "author": "someone"},
    ],
)
def test_settings_are_left_as_they_are(value):
    assert without_secrets(value) == value


def test_only_listed_fields_that_are_set_are_picked():
    config = {"a": {"url": "https://u:p@h.example/x?k=1", "token": SECRET}, "b": 0, "c": None, "d": 1}
    assert pick(config, ["a.url", "a.token", "b", "c", "b.x"]) == {"a.url": "https://h.example/x", "b": 0}


def test_arguments_are_split_outside_brackets():
    assert arguments(f"a=[1,2], api_key={SECRET},b=x=y") == {"a": "[1,2]", "b": "x=y"}


def test_no_secret_of_an_lm_eval_config_reaches_the_run(tmp_path):
    results, url = results_of(GENERATION), f"https://me:{SECRET}@host.example/v1?key={SECRET}"
    results["model_name"] = url
    results["config"] |= {"model_args": f"model={url},base_url={url},api_key={SECRET}", "gen_kwargs": f"token={SECRET}"}
    task = results["configs"]["capitals_gen"]
    task["dataset_kwargs"] |= {"token": SECRET, "data_files": url}
    task["generation_kwargs"]["extra_headers"] = {"X-Auth": SECRET}
    task["metric_list"][0]["api_key"] = SECRET
    run = only_run(written(tmp_path, "results.json", results)).run
    assert run.model == "https://host.example/v1"
    assert SECRET not in run.model_dump_json()


def test_no_secret_of_an_inspect_config_reaches_the_run(tmp_path):
    log, url = inspect_log([[{"judge": 1}], [{}]]), f"https://me:{SECRET}@host.example/v1?key={SECRET}"
    log["eval"] |= {
        "model_base_url": url,
        "model_args": {"api_key": SECRET},
        "task_args": {"service": url, "password": SECRET},
        "model_roles": {"grader": {"model": "a/b", "args": {"api_key": SECRET}}},
        "scorers": [{"name": "judge", "options": {"api_key": SECRET, "rubric": url}}],
    }
    log["plan"]["steps"][1]["params"]["token"] = SECRET
    log["samples"][1]["error"] = {"message": f"401 from {url}"}
    data = only_run(written(tmp_path, "log.json", log))
    assert data.run.recorded["base_url"] == "https://host.example/v1"
    assert SECRET not in data.run.model_dump_json() + repr(data.texts[0].unpack())
