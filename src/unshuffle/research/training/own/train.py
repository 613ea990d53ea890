"""From a user's texts to a model folder, in stages that each resume."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from statistics import mode
from tempfile import TemporaryDirectory

import numpy as np

from unshuffle.core.errors import UnshuffleError
from unshuffle.core.units import Unit
from unshuffle.core.watching import warn
from unshuffle.core.wording import counted
from unshuffle.models import loading
from unshuffle.models.book.model import NETWORKS
from unshuffle.models.folder import MANIFEST, Manifest, read_manifest, write_manifest
from unshuffle.models.language import knows, language_of, language_samples
from unshuffle.models.model import Language, LoadedModel
from unshuffle.research.corpora.documents import Text
from unshuffle.research.training.card import public_name, write_card
from unshuffle.research.training.distributed import leader_only
from unshuffle.research.training.languages.glossing import Glosser
from unshuffle.research.training.listwise.start import Listwise, first_listwise
from unshuffle.research.training.own.book import BookTraining, copy_book_model
from unshuffle.research.training.own.holding_out import Division, checksum, divide
from unshuffle.research.training.own.lexicon import SLIGHT_WEIGHTS, open_glosser
from unshuffle.research.training.own.listwise import train_listwise
from unshuffle.research.training.own.measuring import Trial, comparison, try_model
from unshuffle.research.training.own.parent import Parent, mixes_by_kind
from unshuffle.research.training.run import DEFAULT_ENCODER, GLOSSING_ENCODER, Run
from unshuffle.review.calibrating import fit_calibrations
from unshuffle.text.languages.guessing import guess_language

_FEWEST_TO_CALIBRATE = 30  # held-out sets
_LONG_UNITS: tuple[Unit, ...] = ("chapter", "page")


def train_on_texts(
    run: Run, texts: Iterable[Text], unit: Unit, parent: Parent | None, encoder: str | None
) -> None:
    """With no `parent` the model is new.

    For short pieces it then starts from `encoder`. For long ones, that glosses a new language.
    """
    division = divide(texts, unit)
    samples = language_samples([text.pieces for text in division.training])
    code = mode(map(guess_language, samples))
    _Training(run, division, unit, parent and replace(parent, language=code), encoder, code).train()


@dataclass(frozen=True)
class _Training:
    run: Run
    division: Division
    unit: Unit
    parent: Parent | None
    encoder: str | None
    code: str  # of the texts' language

    @property
    def is_ensemble(self) -> bool:
        return self.unit not in _LONG_UNITS

    @cached_property
    def is_foreign(self) -> bool:
        """To the parent, or for a new model to the shipped ones."""
        known = (self.parent or Parent()).manifest("book")
        if known.languages:
            return self.code not in known.languages
        samples = language_samples([text.pieces for text in self.division.training])
        return 2 * sum(knows(known.language, each, self.code) for each in samples) < len(samples)

    @cached_property
    def language(self) -> Language:
        return language_of([text.pieces for text in self.division.training])

    @property
    def origin(self) -> str:
        if self.parent:
            glossed = f", glossed by {public_name(self.encoder)}" if self.encoder else ""
            return f"adapted from `{self.parent.signature}`{glossed}"
        encoder = public_name(self.encoder or DEFAULT_ENCODER)
        return f"new, on {encoder}" if self.is_ensemble else "new"

    def train(self) -> None:
        run, texts = self.run, self.division.training
        # Loaded first, so that a bad encoder leaves no folder behind.
        source = self.parent.part("listwise") if self.parent else None
        encoder = self.encoder or DEFAULT_ENCODER
        listwise = first_listwise(source, encoder, run.seed) if self.is_ensemble else None
        glosser = self._glosser()
        content = f"{checksum([*(text.pieces for text in texts), *self.division.sets]):08x}"
        leader_only(run.begin)(unit=self.unit, origin=self.origin, texts=content)
        if (run.output / MANIFEST).exists():
            return
        book = run.part("book") if self.is_ensemble else run
        leader_only(book.output.mkdir)(exist_ok=True)
        if self.unit == "sentence" and self.parent and not self.is_foreign:
            # It only serves sets far longer than those that are learnt from and measured.
            copy_book_model(self.parent, self.unit, book.output)
        else:
            is_cut = self.division.grouped_by == "stretch"
            BookTraining(
                book, self.unit, texts, self.parent, self.is_foreign, is_cut, glosser
            ).train()
        if listwise:
            if source and source.is_relative_to(loading.SHIPPED.resolve()) and self.is_foreign:
                warn("The shipped encoder lacks this language. Try --from new, with an --encoder.")
            train_listwise(run.part("listwise"), self.unit, texts, listwise, not self.parent)
        leader_only(self._publish)(self._inherited_manifests(listwise))

    def _glosser(self) -> Glosser | None:
        if self.is_ensemble or not self.parent:
            return None
        if self.encoder and not self.is_foreign:
            raise UnshuffleError(
                "The model knows the language of these documents already. Leave out --encoder."
            )
        if not self.encoder and self.is_foreign and self.parent.manifest("book").languages:
            warn(
                "The shipped model lacks this language. It learns far more from few books if an "
                "encoder tells it what the words mean. For one that knows 50 languages, a download "
                f"of 500 MB, add --encoder {GLOSSING_ENCODER}"
            )
        return open_glosser(self.encoder, self.parent) if self.encoder else None

    def _publish(self, manifests: dict[str, Manifest]) -> None:
        output, unit, sets = self.run.output, self.unit, self.division.sets
        # Measured in a copy, as a manifest in the folder itself would say that all is done.
        with TemporaryDirectory(dir=self.run.checkpoints) as stage:
            draft = Path(stage, "draft")
            shutil.copytree(output, draft, ignore=lambda *_: [self.run.checkpoints.name])
            for part, manifest in manifests.items():
                write_manifest(draft / part, manifest)
            trial = try_model(loading.load_model(unit, draft), sets, unit, "this model")
        others = {name: try_model(m, sets, unit, name).scores for name, m in self._rivals().items()}
        result = comparison(trial.scores, others, self.division, unit)

        is_calibrated = len(sets) >= _FEWEST_TO_CALIBRATE
        if is_calibrated:
            # A part that works alone has its own calibration.
            parts = list(mixes_by_kind(unit)[0].weights) if self.is_ensemble else []
            part = parts[0] if len(parts) == 1 else ""
            manifests[part] = self._calibrated(manifests[part], trial)
        write_card(self.run, manifests[""], self._facts(is_calibrated), result)
        for part, manifest in manifests.items():
            write_manifest(output / part, manifest)
        self.run.tidy()

    def _inherited_manifests(self, listwise: Listwise | None) -> dict[str, Manifest]:
        """For each subfolder, and last for the folder itself."""
        parent, unit = self.parent or Parent(), self.unit

        def inherit(kind: str, *units: Unit) -> Manifest:
            old = {each: parent.manifest(kind, each) for each in units}
            scalings = {u: m.scalings[u] for u, m in old.items() if m.scalings}
            fitted = {u: m.calibrations[u] for u, m in old.items() if u in m.calibrations}
            return Manifest(kind, kind, scalings, fitted, self.language, falls_back=True)

        # The parent's network for the other long unit may have come along.
        kept = (each for each in _LONG_UNITS if (self.run.output / NETWORKS[each]).exists())
        settings = dict(parent.manifest("book").settings)
        if self.is_foreign and parent.has_glosses:
            settings["unseen_weights"] = SLIGHT_WEIGHTS
        book = replace(inherit("book", unit, *kept), settings=settings)
        if not listwise:
            return {"": book}
        return {
            "book": book,
            "listwise": replace(inherit("listwise", unit), settings=vars(listwise.settings)),
            "": replace(inherit("ensemble", unit), mixes={unit: mixes_by_kind(unit)}),
        }

    def _rivals(self) -> dict[str, LoadedModel]:
        # `fast` is what is adapted, and a gain over it is what the training added.
        rivals = {"the shipped model": loading.load_model(self.unit, "fast", language=self.code)}
        folder = self.parent.folder if self.parent else None
        if folder and self.unit in read_manifest(folder).units:
            rivals["its parent"] = loading.load_model(self.unit, folder)
        return rivals

    def _calibrated(self, manifest: Manifest, trial: Trial) -> Manifest:
        """Sets far smaller or larger than those held out keep the parent's calibration."""
        size = int(np.median([*map(len, self.division.sets)]))
        old = manifest.calibrations.get(self.unit, {})
        kept = {count: each for count, each in old.items() if not size / 3 < count < size * 3}
        merged = {**kept, **fit_calibrations(trial.examples, [size])}
        own = {self.unit: dict(sorted(merged.items()))}
        return replace(manifest, calibrations={**manifest.calibrations, **own})

    def _facts(self, is_calibrated: bool) -> dict[str, str]:
        pieces = sum(len(text.pieces) for text in self.division.training)
        words = ", ".join(f'"{word}"' for word in list(self.language)[:5])
        inherited = "its parent's" if self.parent else "the shipped model's"
        facts = {
            "Data": f"{counted(pieces, self.unit)} of its maker's own documents",
            "Language": f"the one whose commonest words are {words}" if words else "English",
            "Method": self.origin + ", with a new lexicon" * bool(self.parent and self.is_foreign),
            "Confidence": "calibrated on the held-out sets"
            if is_calibrated
            else f"{inherited} calibration, as under {_FEWEST_TO_CALIBRATE} sets were held out",
        }
        if self.parent:
            facts["Terms"] = "those of its data, and those on its parent's card"
        return facts
