"""Load the examples into this database."""

from fastapi import APIRouter, Request
from fastapi.responses import RedirectResponse

from ...ingest.examples import load_examples
from ..dependencies import Store
from ..rendering import redirect
from ..security.access import EDITORS, Author

router = APIRouter(dependencies=[EDITORS])


@router.post("/examples", include_in_schema=False)
def add_examples(request: Request, database: Store, author: Author) -> RedirectResponse:
    load_examples(database, author)
    return redirect(request, "/")
