"""The shipped models, with their evidence kept on disk, so that each text is weighed only once."""

import hashlib
import json
import zlib
from functools import cache

import numpy as np

from unshuffle.evidence import Evidence
from unshuffle.formats.staging import staged
from unshuffle.models.book.model import NETWORKS
from unshuffle.models.folder import CARD, MANIFEST, read_manifest
from unshuffle.models.loading import SHIPPED, load_model
from unshuffle.models.model import calibration_of


class CachedModel:
    def __init__(self, unit, folder):
        self._folder = folder / f"{unit}-{weights_signature(unit)}"

    def evidence(self, texts, unit):
        digest = hashlib.blake2b("\n".join(texts).encode(), digest_size=12).hexdigest()
        path = self._folder / f"{digest}.npy"
        if not path.exists():
            terms = vars(load_model(unit, threads=1).evidence(texts, unit))
            with staged(path) as new:
                np.save(new, np.vstack(list(terms.values())))
        before, following, ends = np.split(np.load(path), [len(texts), 2 * len(texts)])
        return Evidence(before, following, *ends)

    def calibration(self, unit, count):
        return calibration_of(load_model(unit, threads=1), unit, count)


@cache
def weights_signature(unit):
    """A checksum of what decides this unit's evidence: not calibrations, nor others' networks."""
    ignored = {CARD, MANIFEST, *NETWORKS.values()} - {NETWORKS[unit]}
    checksum = 0
    for folder in _folders(unit):
        checksum = zlib.crc32(repr(read_manifest(folder).scalings.get(unit)).encode(), checksum)
        code = sorted((SHIPPED.parent / folder.name).glob("*.py"))
        for path in [*sorted(folder.iterdir()), *code]:
            if path.is_file() and path.name not in ignored:
                checksum = zlib.crc32(path.read_bytes(), checksum)
    return f"{checksum:08x}"


def model_signature(unit):
    """The same, with a checksum of the unit's calibrations."""
    fitted = [read_manifest(folder).calibrations.get(unit) for folder in _folders(unit)]
    checksum = zlib.crc32(json.dumps(fitted, default=vars).encode())
    return f"{unit}-{weights_signature(unit)}-{checksum:08x}"


def _folders(unit):
    kinds = ["book"] if unit in ("chapter", "page") else ["book", "passage", "blend"]
    return [SHIPPED / kind for kind in kinds]
