"""How the varied corpus, or the native one, is built from local copies of its sources."""

import csv
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from lxml import etree

from unshuffle.core.errors import UnshuffleError
from unshuffle.research.corpora.building.outcomes import DAMAGED, DUPLICATE, RESERVED, Dropped
from unshuffle.research.corpora.building.plan import Batch, Place, Plan
from unshuffle.research.corpora.splits import Kind
from unshuffle.research.corpora.varied.sources import Source
from unshuffle.research.corpora.varied.texts import (
    HELD_OUT,
    SHORT,
    Text,
    held_out_marks,
    judge_text,
    marks_of,
)

_REASONS = {
    DAMAGED: "in a damaged file",
    HELD_OUT: "sharing a sentence with a set that measures",
    RESERVED: "in a reserved bucket",
    SHORT: "too short",
    DUPLICATE: "the same as a text already kept",
}
_BYTES_A_BATCH = 2_000_000


def plan_copies(
    kind: Kind, sources: Sequence[Source], copies: Path, data: Path, say: Callable[[str], None]
) -> Plan[Text]:
    """`data` holds the sets that measure, whose texts are kept out."""
    found = {source: sorted((copies / source.folder).glob(source.files)) for source in sources}
    missing = [source.repository for source, paths in found.items() if not paths]
    if len(missing) == len(sources):
        raise UnshuffleError(
            f"{copies} holds no copy of a source. Clone some of these from GitHub into it: "
            f"{', '.join(missing)}."
        )
    if missing:
        say(f"unshuffle: warning: going without {', '.join(missing)}, not found in {copies}")
    files = [(source, path) for source, paths in found.items() for path in paths]
    return Plan(
        kind,
        partial(_read, files, data),
        judge_text,
        _REASONS,
        {"sources": [source.repository for source, paths in found.items() if paths]},
        f"{copies.resolve()} {len(files)}",
        [copies / source.folder for source in sources],
        is_download=False,
    )


def _read(
    files: Sequence[tuple[Source, Path]], data: Path, place: Place, _: Path
) -> Iterator[Batch[Text]]:
    held_out, size = held_out_marks(data), 0
    records: list[Text | Dropped] = []
    for number in range(place.get("files", 0), len(files)):
        records += _records(*files[number], held_out)
        size += files[number][1].stat().st_size
        if size >= _BYTES_A_BATCH or number + 1 == len(files):
            yield Batch(records, {"files": number + 1})
            records, size = [], 0


def _records(source: Source, path: Path, held_out: frozenset[str]) -> Iterator[Text | Dropped]:
    try:
        for key, pieces in source.read(path):
            name = f"{source.name}/{key}"
            is_new = source.field == "chapters" or held_out.isdisjoint(marks_of(pieces))
            yield Text(name, source, pieces) if is_new else Dropped(name, HELD_OUT)
    except (
        OSError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        csv.Error,
        etree.Error,
    ) as error:
        yield Dropped(f"{source.folder}/{path.name}", DAMAGED, str(error))
