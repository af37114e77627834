"""Make a share."""

import hashlib
from datetime import UTC, datetime

from ..analysis.queries import Query
from ..domain.conversations import as_text, conversation_in
from ..domain.errors import Conflicting
from ..domain.language import LANGUAGES, _, speaking
from ..domain.shares import NewShare, Share, ShareFacts
from ..domain.text import shortened
from ..settings import VERSION
from ..store.database import Database, Transaction
from ..store.shares import add_share, newest_shares
from ..views.comparison import CompareQuery
from ..views.comparison.item_texts import ComparedItem, ItemSide, changed_item_texts
from ..views.kinds import resolve
from .changes import stored_then, verdicts_behind
from .contents import AboutShare, Contents
from .disclosure import disclosed
from .evidence import write_evidence
from .provenance import named_measurements, neighbours, provenance
from .trees import as_json

# A share is read whole on every visit, and one agent's transcript can run to megabytes.
ITEMS_WITH_TEXTS = 100
RESPONSES_PER_ITEM = 10
CHARACTERS_PER_TEXT = 5000
CHARACTERS_PER_MESSAGE = 500
CHARACTERS_PER_CONVERSATION = 15_000
RECENT_SHARES = 10


def create_share(database: Database, asked: NewShare, author: str | None, seen: str | None = None) -> Share:
    """A form gives the fingerprint of the view that was `seen`, or else the empty text."""
    kind, query = resolve(asked.path)
    now = datetime.now(UTC)
    expires_at = asked.expiry(now)
    # One snapshot, so that the page and its evidence agree. No writer waits for it.
    with database.read() as tx:
        live = kind.build(tx, query)
        if seen and seen != live.fingerprint:
            raise Conflicting(_("The page has changed since you opened it. Look at it again before you share it."))
        whole = kind.load(tx, query)
        runs = [each.run for each in named_measurements(whole, live)]
        others = neighbours(tx, runs)
        verdicts = verdicts_behind(tx, live)
        texts = _item_texts(tx, query) if asked.include_texts else []
    inputs, query = disclosed(whole, query, live)
    view = kind.compute(inputs, query)
    view_json = as_json(view)
    # The parts of a pooled run are on the page, as its repeats.
    pooled = {run_id for run in runs for run_id in run.pooled_from}
    origins = provenance(view_json, named_measurements(inputs, view), [run for run in others if run.id not in pooled])
    facts = ShareFacts(
        product_version=VERSION,
        kind=kind.name,
        title=asked.title,
        note=asked.note,
        created_at=now,
        created_by=author,
        expires_at=expires_at,
        includes_texts=bool(texts),
        allows_comments=asked.allow_comments,
    )
    evidence = write_evidence(as_json(facts) | as_json(origins), as_json(query), view_json, inputs)
    about = AboutShare(
        **dict(facts), **dict(origins), evidence_sha256=hashlib.sha256(evidence).hexdigest(), item_texts=texts
    )
    then = stored_then(runs, others, {each.run.id for each in whole.measurements}, verdicts)
    contents = Contents(view_json=view_json, share_json=as_json(about), baseline=then)
    titles = {}
    for language in LANGUAGES:
        with speaking(language):
            titles[language] = view.title
    share = Share(facts=facts, path=asked.path.removeprefix("/api/v1"), page_title=view.title, page_titles=titles)
    with database.write() as tx:
        twins = (each for each in newest_shares(tx, RECENT_SHARES, 0) if share.repeats(each))
        if seen is not None and (twin := next(twins, None)):
            return twin
        add_share(tx, share, contents.model_dump_json().encode(), evidence)
    return share


def _item_texts(tx: Transaction, query: Query) -> list[ComparedItem]:
    items = changed_item_texts(tx, query, ITEMS_WITH_TEXTS) if isinstance(query, CompareQuery) else []
    return [item.model_copy(update={"base": _shortened(item.base), "new": _shortened(item.new)}) for item in items]


def _shortened(side: ItemSide) -> ItemSide:
    # Responses past those shown stay as blanks: each is matched to its attempt by its place.
    responses = [_cut(text) if place < RESPONSES_PER_ITEM else "" for place, text in enumerate(side.responses)]
    texts = {"question": _cut(side.question), "target": _cut(side.target), "responses": responses}
    return side.model_copy(update=texts)


def _cut(text: str) -> str:
    """A conversation is cut message by message, or its system prompt alone would fill the room."""
    if len(text) > CHARACTERS_PER_TEXT and (messages := conversation_in(text)):
        return as_text(messages, CHARACTERS_PER_MESSAGE)[:CHARACTERS_PER_CONVERSATION]
    return shortened(text, CHARACTERS_PER_TEXT)
