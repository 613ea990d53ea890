"""The model that training starts from."""

from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from unshuffle.core.errors import UnshuffleError
from unshuffle.core.units import Unit
from unshuffle.models.book.model import SUBWORDS, read_lexicon
from unshuffle.models.book.words import Lexicon
from unshuffle.models.folder import Manifest, Mix, part_folders, read_manifest, signed_name
from unshuffle.models.loading import SHIPPED, shipped_folder

_KINDS = ("book", "listwise", "ensemble")
_SHIPPED_PARENT = SHIPPED / "fast"


@dataclass(frozen=True)
class Parent:
    """Whatever the chosen folder lacks comes from the shipped models."""

    folder: Path | None = None
    language: str = "en"  # of the texts that it is to learn

    def __post_init__(self) -> None:
        if self.folder and (kind := read_manifest(self.folder).kind) not in _KINDS:
            raise UnshuffleError(
                f"The model in {self.folder} is of the kind {kind!r}, which cannot be trained "
                "further. Give --from a folder that `unshuffle train` wrote."
            )

    def part(self, kind: str, unit: Unit | None = None) -> Path:
        """The first folder of this kind, and if a unit is given, the first that orders it."""
        folders = [
            *(part_folders(self.folder) if self.folder else []),
            *part_folders(shipped_folder("sentence", "fast", self.language)),
        ]
        manifests = zip(folders, map(read_manifest, folders), strict=True)
        return next(path for path, m in manifests if m.kind == kind and unit in (None, *m.units))

    def manifest(self, kind: str, unit: Unit | None = None) -> Manifest:
        return read_manifest(self.part(kind, unit))

    @property
    def book(self) -> Path:
        return self.part("book")

    @property
    def lexicon(self) -> Lexicon:
        return read_lexicon(self.book, self.language)

    @property
    def has_glosses(self) -> bool:
        return (self.book / SUBWORDS).exists()

    @property
    def signature(self) -> str:
        return "+".join(signed_name(self.part(kind)) for kind in ("listwise", "book"))


def mixes_by_kind(unit: Unit) -> list[Mix]:
    """The shipped parent's, for parts in subfolders that are named after their kinds."""
    return [
        replace(mix, weights={_kind_of(part): weight for part, weight in mix.weights.items()})
        for mix in read_manifest(_SHIPPED_PARENT).mixes[unit]
    ]


def _kind_of(part: str) -> str:
    return read_manifest(_SHIPPED_PARENT / part).kind
