"""`verify`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

DIFFERS = 1
LISTED_AT_MOST = 50


def verify(file: Annotated[Path, Argument(exists=True, dir_okay=False, help="A share's evidence file.")]) -> None:
    """Recompute a share's numbers from its evidence file. Exits 1 if any differs. Needs no server or database."""
    from ..domain import limits
    from ..domain.errors import InputError, TooLarge
    from ..domain.language import _, ngettext
    from ..domain.text import clean_name
    from ..settings import VERSION
    from ..sharing.verifying import verify_evidence

    if file.stat().st_size > limits.JSON_DOCUMENT_BYTES:
        limit = limits.JSON_DOCUMENT_BYTES // limits.MEGABYTE
        raise TooLarge(_("{file} is larger than the {limit:,} MB that can be verified.", file=file, limit=limit))
    try:
        result = verify_evidence(file.read_bytes())
    except InputError as error:
        raise InputError(f"{file}: {error}") from error
    lines = result.faults[:LISTED_AT_MOST]
    if result.faults:
        count = len(result.faults)
        lines.append(ngettext("NOT verified: {count:,} difference.", "NOT verified: {count:,} differences.", count))
    else:
        lines += [result.view.title, result.view.summary]
        lines.append(_("Verified: all {count:,} numbers follow from the inputs in this file.", count=result.numbers))
        lines += result.corrections.sentences if result.corrections else []
        lines.append(
            _(
                "Not checked: that these scores and conditions are true, that no other runs were made, "
                "the sender's title and note, and anything that has changed since."
            )
        )
    if result.written_by != VERSION:
        lines.append(_("Written by evalmargin {then}, and recomputed by {now}.", then=result.written_by, now=VERSION))
    lines.append(_("SHA-256 of this file, which the share's page should also show: {digest}", digest=result.sha256))
    for line in lines:
        print("".join(filter(str.isprintable, clean_name(line))))
    if result.faults:
        raise Exit(DIFFERS)
