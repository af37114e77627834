"""What people said of a run, and the record that keeps it beside the run's reading."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum

from pydantic import BaseModel, ConfigDict, Field

from .conditions import ConditionValue
from .notices import Notice
from .readings import RunReading
from .runs import SameAs
from .uploads import Upload


class Topic(StrEnum):
    # A name, the pipeline, the note, or what a score means. The keys are those of the import options.
    FIELD = "field"
    CONDITION = "condition"
    TAG = "tag"
    RECORDED = "recorded"


class Via(StrEnum):
    OPTION = "option"
    FOLDER = "folder"
    # A rename that was remembered from earlier runs.
    RENAME = "rename"
    EDIT = "edit"


class Statement(BaseModel):
    model_config = ConfigDict(frozen=True)

    topic: Topic = Topic.FIELD
    key: str
    # None makes it unknown.
    value: ConditionValue | None
    # A metric as the reading names it. None speaks of all.
    metric: str | None = None
    # What was said of a whole upload only fills in. Overruling there would hide the one run with the wrong shots.
    overrules: bool = True
    via: Via
    by: str | None = None
    at: datetime

    @property
    def subject(self) -> tuple[Topic, str, str | None]:
        return self.topic, self.key, self.metric


class Statements:
    """Which of a run's statements hold: on each subject the latest that overrules, or else the latest."""

    def __init__(self, oldest_first: Iterable[Statement]) -> None:
        self._latest: dict[tuple[Topic, str, str | None], tuple[bool, int, Statement]] = {}
        self._keys: dict[Topic, dict[str, None]] = defaultdict(dict)
        for place, each in enumerate(oldest_first):
            self._keys[each.topic][each.key] = None
            subject = each.subject
            if each.overrules or not self._latest.get(subject, (False,))[0]:
                self._latest[subject] = each.overrules, place, each

    def on(self, key: str, metric: str | None = None, topic: Topic = Topic.FIELD) -> Statement | None:
        of_all, of_metric = self._latest.get((topic, key, None)), self._latest.get((topic, key, metric))
        found = max(of_all, of_metric) if of_all and of_metric else of_all or of_metric
        return found[2] if found else None

    def keys(self, topic: Topic) -> list[str]:
        return list(self._keys[topic])


class RunRecord(BaseModel):
    """Everything that is kept of a run besides its scores. The `Run` that pages show is derived from it."""

    model_config = ConfigDict(frozen=True)

    id: str = ""
    reading: RunReading
    # The oldest first.
    statements: list[Statement] = Field(default_factory=list)
    archived: bool = False
    same_as: SameAs | None = None
    pooled_from: list[str] = Field(default_factory=list)
    # The ids of the runs that it corrects, or that correct it. As a rule, only one version is in use.
    versions: list[str] = Field(default_factory=list)
    # On how it stands to other stored runs.
    notices: list[Notice] = Field(default_factory=list)
    # The upload that added it, and the one that it counts as part of: a longer table continues an earlier one.
    upload: str | None = None
    import_id: str
    created_at: datetime
    created_by: str | None = None
    rescored_at: datetime | None = None

    def names(self, key: str) -> set[str]:
        """Every name that its model or its benchmark has had."""
        stated = (each.value for each in self.statements if (each.topic, each.key) == (Topic.FIELD, key))
        return {str(name) for name in (getattr(self.reading, key), *stated) if name}

    def without_options_of(self, upload: Upload) -> "RunRecord":
        """An upload's statements bear its time."""
        kept = [each for each in self.statements if each.via is Via.EDIT or each.at != upload.created_at]
        return self.changed(statements=kept)

    def changed(self, **fields: object) -> "RunRecord":
        return self.model_copy(update=fields)
