"""What a column can be for, and the headers that say so."""

import re
from functools import lru_cache

from ...domain.conditions import KINDS
from ...domain.language import N_

# The values of the option `column.HEADER`. Each built-in condition is a role too, under its own key.
ROLES: dict[str, str] = {
    "model": N_("model"),
    "variant": N_("part of the model's name"),
    "benchmark": N_("benchmark"),
    "metric": N_("metric name"),
    "score": N_("score"),
    "human": N_("human grade"),
    "successes": N_("number of successes"),
    "failures": N_("number of failures"),
    "n": N_("number of items"),
    "max_score": N_("highest possible score"),
    "weight": N_("item's weight"),
    "n_basis": N_("basis of the number of items"),
    "stderr": N_("standard error"),
    "plus_minus": N_("± value"),
    "scale": N_("scale"),
    "range": N_("range"),
    "direction": N_("direction"),
    "kind": N_("kind of score"),
    "item_id": N_("item id"),
    "repeat": N_("repeat number"),
    "cluster": N_("cluster"),
    "subject": N_("subject"),
    "label": N_("other item label"),
    "question": N_("question"),
    "prompt": N_("full prompt"),
    "target": N_("correct answer"),
    "prediction": N_("predicted answer"),
    "response": N_("response"),
    "error": N_("error"),
    "cost": N_("cost in US dollars"),
    "tokens": N_("tokens used"),
    "run": N_("run id"),
    "series": N_("series"),
    "step": N_("step"),
    "date": N_("date"),
    "model_a": N_("first model of a vote"),
    "model_b": N_("second model of a vote"),
    "winner": N_("winner of a vote"),
    "voter": N_("voter"),
    "reported_by": N_("reported by"),
    **{key: kind.label for key, kind in KINDS.items()},
    "condition": N_("other condition"),
    "tag": N_("tag"),
    "recorded": N_("note on the run"),
    "ignore": N_("not used"),
}

LAYOUTS: dict[str, str] = {
    "long": N_("one result or item in each row"),
    "models_in_rows": N_("models in rows, benchmarks in columns"),
    "models_in_columns": N_("models in columns"),
}

# A header such as `label:difficulty` names its own role.
_PREFIXED = re.compile(r"(score|label|condition|recorded|tag|human)\s*:\s*(.+)", re.IGNORECASE)

# Where several columns claim a role that only one can have, the earlier word wins.
_HEADERS = {
    "model": "model modelname models modelid llm system checkpoint 모델 모델명 모델이름",
    "benchmark": "benchmark benchmarkname benchmarkid benchmarks bench task tasks taskname eval evaluation dataset "
    "datasets datasetname testset 벤치마크 벤치마크명 태스크 과제 평가 평가항목 평가셋 데이터셋",
    "metric": "metric metrics metricname measure 지표 평가지표 메트릭",
    "score": "score scores value result correct iscorrect correctness pass passed success solved isresolved match "
    "outcome grade rating reward verdict points 점수 결과 값 성적 정답여부 정오 채점 채점결과 "
    "통과 통과여부 성공여부 평점",
    "successes": "successes k ncorrect numcorrect correctcount npassed numpassed passes 정답수 정답개수 맞은개수 "
    "맞힌개수 성공수 성공횟수",
    "n": "n nitems numitems items itemcount total count samplesize nsamples numsamples samples questions nquestions "
    "numquestions examples nexamples numexamples 문항수 문제수 표본수 샘플수 총문항 총문항수 전체문항수 개수",
    "failures": "failures failed incorrect wrong nfailed numfailed nincorrect numincorrect 오답수 실패수",
    "max_score": "maxscore maxpoints maxmarks outof pointspossible 만점",
    "weight": "weight weights sampleweight itemweight 가중치",
    "n_basis": "nbasis",
    "stderr": "stderr se sem standarderror stderror 표준오차",
    "plus_minus": "± +/- plusminus sd std stdev stddev standarddeviation ci ci95 95ci margin 표준편차 오차",
    "scale": "scale unit units 척도 단위",
    "range": "range 범위",
    "direction": "direction higherisbetter lowerisbetter 방향",
    "kind": "kind metrickind",
    "item_id": "itemid exampleid questionid sampleid instanceid problemid docid qid taskid testid caseid promptid "
    "문항id 문제id 문항번호 문제번호 id uid item idx 아이디 번호",
    "repeat": "repeat epoch trial attempt rep repetition repeatid sampleindex rollout 반복 회차 시도 반복번호",
    "cluster": "cluster clusterid 클러스터 군집",
    "subject": "subject slice subtask category topic domain 과목 분야 카테고리 범주 주제 영역 분류 구분",
    "label": "difficulty level language lang subcategory type tag 난이도 언어 유형",
    "question": "question questiontext problem query querytext userinput userquery 질문 문제 문항 "
    "choices options context passage 보기 선택지 지문",
    "prompt": "prompt input instruction 프롬프트 입력",
    "target": "target gt gold goldanswer goldlabel groundtruth correctanswer reference referenceanswer expected "
    "expectedanswer expectedoutput answerkey ytrue label answer 정답 모범답안",
    "prediction": "prediction pred predicted predictedanswer predictedlabel predanswer modelanswer extractedanswer "
    "ypred 예측 예측값 모델답 모델답변 제출답",
    "response": "response output completion generation modeloutput modelresponse actual actualoutput 응답 출력 답변",
    "error": "error errormessage exception 오류 에러",
    "cost": "cost costusd totalcost 비용",
    "tokens": "tokens totaltokens inputtokens outputtokens prompttokens completiontokens ntokens numtokens 토큰 토큰수",
    "run": "runid run 실행id",
    "reported_by": "reportedby reporter 보고자 보고기관",
    "harness": "harness framework 하네스 평가도구",
    "harness_version": "harnessversion 하네스버전",
    "prompt_template": "prompttemplate template promptversion 프롬프트템플릿 템플릿",
    "shots": "shots shot nshot nshots numshots fewshot fewshots numfewshot kshot 샷 샷수 퓨샷",
    "repeats": "repeats epochs nrepeats runs nruns numruns nseeds numseeds 반복수 반복횟수",
    "temperature": "temperature temp 온도",
    "chain_of_thought": "chainofthought cot 사고사슬",
    "chat_template": "chattemplate 채팅템플릿",
    "reasoning": "reasoning thinking 추론모드",
    "max_tokens": "maxtokens maxnewtokens maxgentoks maxoutputtokens maxcompletiontokens 최대토큰",
    "sampling": "sampling 샘플링",
    "scorer": "scorer filter 채점방식",
    "judge": "judge judgemodel evaluator 심사모델 채점모델",
    "subset": "subset limit",
    "aggregation": "aggregation 집계방식",
    "condition": "hyperparams setting settings condition mode prompting protocol decoding split topp topk "
    "reasoningeffort systemprompt minp numbeams dosample repetitionpenalty presencepenalty frequencypenalty "
    "promptstyle promptformat promptvariant promptstrategy thinkingbudget reasoningbudget maxturns maxsteps "
    "maxattempts scaffold stopsequences answerextraction datasetversion benchmarkversion taskversion 설정 조건",
    "recorded": "source url link note notes comment comments remarks measuredat date timestamp year seed "
    "version backend hardware "
    "batchsize params parameters nparams numparams modelsize size activeparams activatedparams totalparams "
    "cilow cihigh cilower ciupper low high lower upper min max median time runtime price contextwindow "
    "speed throughput "
    "architecture contextlength license organization organisation provider releasedate "
    "출처 비고 메모 링크 날짜 일자 시드 버전 파라미터 파라미터수 크기 모델크기 기관",
    "ignore": "# no index row unnamed0 indexlevel0 rank ranking δ delta diff difference gain improvement "
    "순위 순번 연번 차이 증감 향상",
}
_WORDS = {word: (role, rank) for role, words in _HEADERS.items() for rank, word in enumerate(words.split())}
_COUNT_OF_ITEMS = re.compile(
    r"(n|num|numberof|total)(total|items|samples|questions|examples|problems|tasks|instances|(test)?cases|evaluated)"
)

# A JSON key whose numbers are no scores.
SETTINGS = re.compile(r"(\w+_)?(config\w*|settings|args|(hyper)?param(eter)?s)")

# These head a score, or a count of successes.
MAY_COUNT = ("correct", "passed", "pass", "success", "solved", "resolved")

_AVERAGE = re.compile(
    r"(\w+[ _-])?(average|avg|ave|mean)\.?([ _-](score|acc|accuracy|all|rank|win rate|of .+))?"
    r"|(grand )?total( score)?|overall( score)?|sum|.*평균( ?점수)?|平均.?|합계|총계|총점|전체|종합( ?점수)?"
)
_COMPARISON = re.compile(
    r"(best|worst|max(imum)?|min(imum)?|median|std|stdev|최고|최저)( (score|model|result|overall))?|δ.*|∆.*"
    r"|((abs(olute)?|rel(ative)?)\.? )?(delta|diff|difference|gain|gap|improvement|change|차이|증감)"
    r"( (vs|over|from|to)\b.*)?"
)
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


@lru_cache(maxsize=4096)
def word_of(header: str) -> str:
    """`Item ID`, `item_id` and `item-id (text)` are one word."""
    bare = _BRACKETS.sub("", header).strip().casefold()
    return bare if bare in _WORDS else re.sub(r"[\W_]+", "", bare)


def role_of(header: str) -> str | None:
    if prefixed := _PREFIXED.fullmatch(header):
        return prefixed[1].lower()
    word = word_of(header)
    return "n" if _COUNT_OF_ITEMS.fullmatch(word) else _WORDS.get(word, (None, 0))[0]


def preference(header: str) -> int:
    return _WORDS.get(word_of(header), (None, 0))[1]


def without_role(header: str) -> str:
    prefixed = _PREFIXED.fullmatch(header)
    return prefixed[2] if prefixed else header


def is_average(name: str) -> bool:
    return bool(_AVERAGE.fullmatch(_bare(name)))


def is_comparison(name: str) -> bool:
    """`Best` and `Δ vs base` are worked out from other rows or columns."""
    return bool(_COMPARISON.fullmatch(_bare(name)))


def _bare(name: str) -> str:
    return re.sub(r"[^\w .∆-]", "", _BRACKETS.sub("", name)).strip().casefold()
