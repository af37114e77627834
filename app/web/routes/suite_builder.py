"""Build, edit, delete and restore suites in the browser."""

from collections.abc import Mapping

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import ValidationError

from ...domain.errors import InputError
from ...domain.suites import MOST_PARTS, Suite
from ...store.database import Transaction
from ...store.runs import RunFilter, benchmark_counts
from ...views.suites.choices import choices
from ...views.suites.definitions import archive_suite, get_suite, known_runs, save_suite
from ..dependencies import Snapshot, Store
from ..forms import Posted, complaints
from ..rendering import redirect, render
from ..security.access import EDITORS, Author
from ..suite_forms import LARGEST, SuiteForm

router = APIRouter(dependencies=[EDITORS], include_in_schema=False)


@router.get("/suites/new")
def new_suite_page(request: Request, tx: Snapshot) -> HTMLResponse:
    return _builder(request, tx, SuiteForm.blank(), None)


@router.get("/suites/{suite}/edit")
def edit_suite_page(request: Request, tx: Snapshot, suite: str) -> HTMLResponse:
    saved = get_suite(tx, suite)
    return _builder(request, tx, SuiteForm.of(saved), saved)


@router.post("/suites/draft")
def redraw_builder(request: Request, tx: Snapshot, typed: Posted) -> HTMLResponse:
    """With a part added or removed, or the metrics and groups of another benchmark. Nothing is saved."""
    return _builder(request, tx, SuiteForm.read(typed), _edited(tx, typed))


@router.post("/suites")
def save_from_builder(request: Request, database: Store, author: Author, typed: Posted) -> Response:
    form = SuiteForm.read(typed).without_blank_parts()
    try:
        with database.read() as tx:
            pinned = form.with_groups([_largest_group(tx, part) for part in form.parts])
        suite = save_suite(database, pinned.draft(), author, typed.get("id"), once=True)
    except (ValidationError, InputError) as error:
        with database.read() as tx:
            return _builder(request, tx, form, _edited(tx, typed), complaints(error))
    return redirect(request, f"/suites/{suite.id}")


@router.post("/suites/{suite}/delete")
def delete_from_form(request: Request, database: Store, author: Author, suite: str) -> RedirectResponse:
    archive_suite(database, suite, True, author)
    return redirect(request, "/suites")


@router.post("/suites/{suite}/restore")
def restore_from_form(request: Request, database: Store, author: Author, suite: str) -> RedirectResponse:
    return redirect(request, f"/suites/{archive_suite(database, suite, False, author).id}")


def _largest_group(tx: Transaction, part: Mapping[str, str]) -> str:
    """Without scripts, a part is saved before its groups were ever listed."""
    offered = [] if part["group"] else choices(tx, part["benchmark"], part["metric"], "", []).groups
    return offered[0][0] if offered else ""


def _edited(tx: Transaction, typed: Mapping[str, str]) -> Suite | None:
    return get_suite(tx, typed["id"]) if "id" in typed else None


def _builder(
    request: Request, tx: Transaction, form: SuiteForm, saved: Suite | None, errors: dict[str, str] | None = None
) -> HTMLResponse:
    parts = form.parts or SuiteForm.blank().parts
    named = [(part["benchmark"], part["metric"], part["group"].removeprefix(LARGEST)) for part in parts]
    return render(
        request,
        "pages/suite_builder.html",
        422 if errors else 200,
        form=form,
        parts=parts,
        offered=[
            choices(tx, name, metric, group, known_runs(saved, name, group or None)) for name, metric, group in named
        ],
        benchmarks=sorted(benchmark_counts(tx, RunFilter()), key=str.casefold),
        can_add=len(parts) < MOST_PARTS,
        saved=saved,
        LARGEST=LARGEST,
        # Either end of a range is shown at the one field that holds both.
        errors={".".join(field.split(".")[:3]): message for field, message in (errors or {}).items()},
    )
