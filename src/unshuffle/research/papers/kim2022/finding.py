"""The people of every book: by Stanza where it can be had, and by a Hugging Face model if not."""

import json
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

import torch
from tqdm import tqdm

from unshuffle.core.errors import UnshuffleError
from unshuffle.models.kim2022.model import NER, load_finder
from unshuffle.models.kim2022.people import Finder, Mention, every_name
from unshuffle.research.papers.experiment import Experiment
from unshuffle.research.papers.kim2022.books import Book
from unshuffle.research.papers.kim2022.coreference import StanzaFinder
from unshuffle.research.papers.kim2022.networks import export_packed, load_ner, short_name
from unshuffle.research.papers.kim2022.settings import People
from unshuffle.research.training.loop import best_device

_STANZA = "Stanza, with coreference"


class PeopleSearch:
    def __init__(self, experiment: Experiment, people: People) -> None:
        self._experiment, self._people = experiment, people
        # Model folders need this even after Stanza, since ordering does without torch.
        self.ner_folder = experiment.run.checkpoints / NER
        self._export()
        # Remembered, so that a run that goes on never mixes two finders.
        self.method = experiment.stage("finder", self._choose)

    def mentions(self, split: str, books: Sequence[Book]) -> list[list[Mention]]:
        found = []
        for number, book in enumerate(tqdm(books, f"people in {split}", mininterval=2)):
            stored = self._experiment.stage(f"people/{split}-{number}", partial(self._find, book))
            found.append([Mention(*mention) for mention in stored])
        return found

    def in_training(self, books: Sequence[Book]) -> list[list[Mention]]:
        if self._people.tags_training:
            return self.mentions("train", books)
        return [every_name(book.chapters) for book in tqdm(books, "names in train", mininterval=2)]

    def _find(self, book: Book) -> list[Mention]:
        return self._finder(book.chapters)

    def _choose(self) -> str:
        if self._people.tries_stanza:
            try:
                self._finder = StanzaFinder.load()
                return _STANZA
            except UnshuffleError as error:
                print(f"{error} Going on with {self._people.model}.", file=sys.stderr)
        return f"{short_name(self._people.model)}, without coreference"

    @cached_property
    def _finder(self) -> Finder:
        if self.method == _STANZA:
            return StanzaFinder.load()
        finder = load_finder(self.ner_folder, torch.get_num_threads())
        if best_device().type == "cpu":
            return finder
        return replace(finder, network=load_ner(self._people.model)[0].to(best_device()).run)

    def _export(self) -> None:
        folder, people = self.ner_folder, self._people
        if (folder / f"{NER}.onnx").exists():
            return
        network, tokenizer, labels = load_ner(people.model)
        folder.mkdir(exist_ok=True)
        tokenizer.save(str(folder / f"{NER}-tokenizer.json"), pretty=False)
        sampling = {"words": people.words, "passages": people.passages, "reach": people.reach}
        settings = json.dumps({"person_labels": labels, **sampling})
        (folder / f"{NER}.json").write_text(settings, encoding="utf-8")
        export_packed(network, folder / f"{NER}.onnx")
