"""The shipped models, with their evidence kept on disk, so that each text is scored only once."""

import hashlib
import json
import zlib
from functools import cache

import numpy as np

from unshuffle.core.evidence import Evidence
from unshuffle.core.staging import staged
from unshuffle.models.book.model import NETWORKS
from unshuffle.models.folder import CARD, MANIFEST, read_manifest
from unshuffle.models.loading import SHIPPED, load_model
from unshuffle.models.model import LoadedModel


class CachedModel(LoadedModel):
    name = "cached"

    def __init__(self, unit, folder, name=None, language="en"):
        self._model, self._folder = load_model(unit, name, 1, language), folder

    def evidence(self, texts, unit):
        digest = hashlib.blake2b("\n".join(texts).encode(), digest_size=12).hexdigest()
        signature = _weights_signature(unit, _folders(self._model, unit, len(texts)))
        path = self._folder / signature / f"{digest}.npy"
        if not path.exists():
            terms = vars(self._model.evidence(texts, unit))
            with staged(path) as new:
                np.save(new, np.vstack(list(terms.values())))
        before, following, ends = np.split(np.load(path), [len(texts), 2 * len(texts)])
        return Evidence(before, following, *ends)

    def calibration(self, unit, count):
        return self._model.calibration(unit, count)


def model_signature(unit, pieces, name, language="en"):
    """Checksums of the weights and of the calibration that order such a text."""
    model = load_model(unit, name, 1, language)
    fitted = model.calibration(unit, pieces)
    checksum = zlib.crc32(json.dumps(vars(fitted)).encode())
    return f"{_weights_signature(unit, _folders(model, unit, pieces))}-{checksum:08x}"


@cache
def _weights_signature(unit, folders):
    """A checksum of what decides this unit's evidence: not calibrations, nor others' networks."""
    units = ["page", "chapter"] if unit == "page" else [unit]  # runs of pages are read as chapters
    ignored = {CARD, MANIFEST, *NETWORKS.values()} - {NETWORKS[each] for each in units}
    checksum = 0
    for folder in folders:
        manifest = read_manifest(folder)
        scalings = [manifest.scalings.get(each) for each in units]
        decisive = [scalings, manifest.mixes.get(unit), manifest.settings]
        checksum = zlib.crc32(repr(decisive).encode(), checksum)
        code = SHIPPED.parent.glob(f"{manifest.kind}/*.py")
        for path in [*sorted(folder.iterdir()), *sorted(code)]:
            if path.is_file() and path.name not in ignored:
                checksum = zlib.crc32(path.read_bytes(), checksum)
    return f"{unit}-{checksum:08x}"


def _folders(model, unit, pieces):
    """The shipped folders that such a text needs: its ensemble's, and those of the parts."""
    parts = [part.folder for part in model.parts(unit, pieces)]
    return tuple(dict.fromkeys([SHIPPED.resolve() / model.name_for(unit, pieces), *parts]))
