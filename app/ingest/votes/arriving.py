"""A file's votes, with what a person stated of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from secrets import token_hex

from ...domain import limits
from ...domain.conditions import normalise, quoted
from ...domain.errors import AnswerNeeded
from ...domain.grades import JUDGE
from ...domain.language import _
from ...domain.notices import Notice
from ...domain.notices.importing import SET_IGNORED
from ...domain.notices.tables import NAME_FROM_FILE
from ...domain.notices.voting import VOTERS_ARE_PEOPLE
from ...domain.options import TAG_PREFIX, ImportOptions
from ...domain.text import clean_name
from ...domain.votes import PEOPLE, VoteBatch, Votes
from ...importers.parsed import ParsedVotes
from ...importers.reading import Reading
from ..records.options import Delivery


@dataclass(frozen=True, eq=False)
class ArrivingVotes:
    batch: VoteBatch
    votes: Votes
    # Whether its judge is only taken to be people, as it names voters.
    judge_assumed: bool = False


def arriving_votes(reading: Reading, delivery: Delivery) -> list[ArrivingVotes]:
    """A file is stored whole or not at all."""
    by_file: dict[str, list[ParsedVotes]] = {}
    for parsed in reading.votes:
        by_file.setdefault(parsed.file.name, []).append(parsed)
    arriving = []
    for name, parts in by_file.items():
        with reading.guarded(parts[0].file):
            options = reading.options.as_typed_for(name)
            arriving += [_arriving(each, parts, options, delivery, reading.notices) for each in parts]
    return arriving


def _arriving(
    parsed: ParsedVotes,
    of_file: Sequence[ParsedVotes],
    options: ImportOptions,
    delivery: Delivery,
    notices: list[Notice],
) -> ArrivingVotes:
    source, benchmark = parsed.file.source, _benchmark(parsed, of_file, options, notices)
    options = options.within(parsed.benchmark, benchmark)
    in_file, stated = normalise(parsed.conditions), options.conditions
    overruled = (key for key in stated if in_file.get(key, stated[key]) != stated[key])
    notices += [SET_IGNORED(key=key, in_file=quoted(in_file[key]), stated=quoted(stated[key])) for key in overruled]
    conditions, own = stated | in_file, list(parsed.notices)
    if is_assumed := JUDGE not in conditions and any(parsed.votes.voters.names):
        conditions[JUDGE] = PEOPLE
        own.append(VOTERS_ARE_PEOPLE(file=source.name))
    notices += own
    batch = VoteBatch(
        id=(batch_id := token_hex(6)),
        benchmark=benchmark,
        imported_benchmark=benchmark,
        conditions=conditions,
        ordered=parsed.ordered,
        source=batch_id,
        pipeline=options.get("pipeline"),
        votes=len(parsed.votes),
        models=sorted(parsed.votes.models.names),
        file=source.model_copy(update={"name": clean_name(source.name)}),
        notices=own,
        tags=options.under(TAG_PREFIX),
        upload=delivery.id,
        created_at=delivery.at,
        created_by=delivery.by,
    )
    return ArrivingVotes(batch, parsed.votes, is_assumed)


def _benchmark(
    parsed: ParsedVotes, of_file: Sequence[ParsedVotes], options: ImportOptions, notices: list[Notice]
) -> str:
    """A stated name must not merge the several that a file has."""
    has_several = len({each.benchmark for each in of_file}) > 1
    name = (has_several and parsed.benchmark) or options.get("benchmark") or parsed.benchmark
    if not name and parsed.file.path.name != "pasted.txt":
        name = clean_name(parsed.file.source.name.rpartition("/")[2].rsplit(".", 1)[0])
        notices.append(NAME_FROM_FILE(file=parsed.file.name, key="benchmark", name=name))
    if not name or len(name) > limits.NAME_LENGTH:
        raise AnswerNeeded(_("It does not name its benchmark."), field="benchmark", options=["benchmark=NAME"])
    return name
