"""Make a share."""

from datetime import UTC, datetime

from ...domain.shares import NewShare, Share, ShareFacts
from ...settings import VERSION
from ...store.database import Database
from ...store.runs import get_runs
from ...store.shares import add_share
from ..view_kinds import resolve
from .changes import baseline
from .contents import AboutShare, Contents
from .provenance import neighbours, provenance
from .trees import as_json


def create_share(database: Database, asked: NewShare, author: str | None) -> Share:
    kind, query = resolve(asked.path)
    now = datetime.now(UTC)
    facts = ShareFacts(
        product_version=VERSION,
        kind=kind.name,
        title=asked.title,
        note=asked.note,
        created_at=now,
        created_by=author,
        expires_at=asked.expiry(now),
        includes_texts=False,
        allows_comments=asked.allow_comments,
    )
    # One snapshot, so that the page and its evidence agree. Nobody waits for it.
    with database.read() as tx:
        view = kind.for_share(kind.build(tx, query))
        view_json = as_json(view)
        stored = get_runs(tx, view.run_ids)
        runs = [stored[run_id] for run_id in dict.fromkeys(view.run_ids)]
        others = neighbours(tx, runs)
        about = AboutShare(**dict(facts), **dict(provenance(tx, view_json, runs, others)))
    contents = Contents(view_json=view_json, share_json=as_json(about), baseline=baseline(runs, others))
    share = Share(facts=facts, path=asked.path.removeprefix("/api/v1"), page_title=view.title)
    with database.write(changes_results=False) as tx:
        add_share(tx, share, contents.model_dump_json().encode(), b"{}")
    return share
