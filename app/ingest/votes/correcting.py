"""Correct what was stated of a file's votes, and take an upload's votes out of use."""

from pydantic import BaseModel, ConfigDict, Field

from ...domain.conditions import ConditionValue
from ...domain.errors import InputError
from ...domain.language import _
from ...domain.spelled import condition_text
from ...domain.tags import MOST_TAGS, tag_key, tag_value
from ...domain.votes import VoteBatch
from ...store.database import Transaction
from ...store.votes import all_batches, batches_in_use, update_batches
from ..corrections.changes import Labels, Name
from ..corrections.conditions import checked_conditions
from .saving import check_model_count


class BatchChanges(BaseModel):
    """A field that is left out stays as it is."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    benchmark: Name | None = None
    conditions: dict[str, ConditionValue | None] = Field({}, description="Only the keys given change. Null clears one.")
    tags: dict[str, str | int | float | None] = Field({}, description="Only the keys given change. Null removes one.")
    pipeline: Name | None = None


def correct_batch(tx: Transaction, batch: VoteBatch, changes: BatchChanges) -> VoteBatch:
    if "benchmark" in changes.model_fields_set and not changes.benchmark:
        raise InputError(_("This is required."), field="benchmark")
    conditions = {
        key: value
        for key, value in (batch.conditions | checked_conditions(changes.conditions)).items()
        if value is not None
    }
    changed = {"benchmark": changes.benchmark or batch.benchmark, "conditions": conditions}
    batch = _labelled(batch, changes).model_copy(update=changed)
    update_batches(tx, [batch])
    check_model_count(batches_in_use(tx, batch.benchmark))
    return batch


def label_upload(tx: Transaction, upload_id: str, changes: Labels) -> None:
    update_batches(tx, [_labelled(each, changes) for each in all_batches(tx) if each.upload == upload_id])


def archive_upload(tx: Transaction, upload_id: str) -> None:
    update_batches(
        tx, [each.model_copy(update={"archived": True}) for each in all_batches(tx) if each.upload == upload_id]
    )


def _labelled(batch: VoteBatch, changes: BatchChanges | Labels) -> VoteBatch:
    given = {tag_key(key): tag_value(condition_text(value)) for key, value in changes.tags.items()}
    tags = {key: value for key, value in sorted((batch.tags | given).items()) if value}
    if len(tags) > MOST_TAGS:
        raise InputError(_("This can have at most {max_length:,}.", max_length=MOST_TAGS), field="tags")
    pipeline = (changes.pipeline or None) if "pipeline" in changes.model_fields_set else batch.pipeline
    return batch.model_copy(update={"tags": tags, "pipeline": pipeline})
