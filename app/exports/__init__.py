"""Views as CSV, Markdown and LaTeX: one module for each kind of view."""

import pkgutil
from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from importlib import import_module

from ..analysis.sentences import tags_sentence
from ..views.view import View
from .documents import Document, Section, as_csv, as_markdown, document_of
from .latex import as_latex

__all__ = ["ExportFormat", "document_of", "export"]


class ExportFormat(StrEnum):
    CSV = "csv"
    MARKDOWN = "md"
    LATEX = "tex"

    @property
    def media_type(self) -> str:
        return {"csv": "text/csv", "md": "text/markdown", "tex": "text/x-tex"}[self]


def export(view: View, file_format: ExportFormat) -> str:
    write = {ExportFormat.CSV: as_csv, ExportFormat.MARKDOWN: as_markdown, ExportFormat.LATEX: as_latex}[file_format]
    return write(_with_tags(document_of(view), view.query.tag))


def _with_tags(document: Document, tags: Sequence[str]) -> Document:
    """A filtered page must not pass for the whole."""
    if not tags:
        return document

    def marked(sections: Sequence[Section]) -> list[Section]:
        return [replace(sections[0], sentences=[*sections[0].sentences, tags_sentence(tags)]), *sections[1:]]

    records = [{**record, "tag": ", ".join(tags)} for record in document.records]
    markdown = document.markdown and marked(document.markdown)
    return replace(document, sections=marked(document.sections), markdown=markdown, records=records)


# Importing a view's module registers it with `document_of`.
for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
