"""The lexicons and readers of the model of many languages."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
import torch

from unshuffle.core.staging import staged
from unshuffle.models.book import model as files
from unshuffle.models.book.glosses import Glossary, GlossedLexicon
from unshuffle.models.book.words import PADDING
from unshuffle.research.training.book.breaks import export_breaks, fit_breaks
from unshuffle.research.training.distributed import leader_only
from unshuffle.research.training.languages.glossing import Glosser
from unshuffle.research.training.languages.shelves import Shelf
from unshuffle.research.training.languages.vocabulary import choose_subwords, choose_words
from unshuffle.research.training.loop import Start
from unshuffle.research.training.recovering import recover_breaks
from unshuffle.research.training.run import Run

UNSEEN = ""  # the code for any language that the model never saw
Lexicons = Mapping[str, GlossedLexicon]

_SUBWORDS = 18_000
_STEM_LETTERS = {"pl": 6, "ru": 6, UNSEEN: 6}
_NAMES_BY_USE = ("de", "ja", "zh")
_PHRASE_SHARES = {"ja": 0.2, "zh": 0.2}  # their pages may end inside a word
_UNSEEN_WEIGHTS = (0.5, 1.0)
_BREAK_STEPS = 5400
_ENGLISH_SHARE = 0.25  # of another language's steps
_PROSE_SHARE = {"zh": 0.45}  # its novels are old, and far from today's language
_USUAL_PROSE_SHARE = 0.2
_UNGLOSSED_SHARE = 0.05  # of the steps, so that the endings alone serve a related language


def write_lexicons(run: Run, shelves: Mapping[str, Shelf], parent: Path, encoder: str) -> Lexicons:
    english = files.read_lexicon(parent)
    glosser = cache(lambda: Glosser(encoder, english, shelves["en"].novels))
    books = {code: shelf.novels + shelf.prose for code, shelf in shelves.items()}
    glossed = list(enumerate(english.known[: english.settings.scene_words - 1], PADDING + 1))

    def glossary(code: str) -> Glossary:
        if code in ("en", UNSEEN):
            kept = [(n, word) for n, word in glossed if code or not any(map(str.isalnum, word))]
            known, glosses = [word for _, word in kept], [number for number, _ in kept]
        else:
            known = choose_words(books[code])
            glosses = glosser().glosses(known, shelves[code].novels)
        letters, share = _STEM_LETTERS.get(code, 0), _PHRASE_SHARES.get(code, 0.0)
        return Glossary(known, glosses, letters, code in _NAMES_BY_USE, phrase_share=share)

    paths = {code: run.output / files.OWN_LEXICON.format(code) for code in shelves}
    paths[UNSEEN] = run.output / files.LEXICON

    @leader_only
    def write() -> None:
        for code, path in paths.items():
            if not path.exists():
                _write(path, glossary(code))
        if not (run.output / files.SUBWORDS).exists():
            _write(run.output / files.SUBWORDS, choose_subwords(books.values(), _SUBWORDS))

    write()
    subwords = json.loads((run.output / files.SUBWORDS).read_bytes())
    settings = replace(english.settings, dashes_open_speech=True, unseen_weights=_UNSEEN_WEIGHTS)
    stored = {c: msgspec.json.decode(path.read_bytes(), type=Glossary) for c, path in paths.items()}
    return {code: GlossedLexicon(each, subwords, settings) for code, each in stored.items()}


def _write(path: Path, content: object) -> None:
    with staged(path) as new:
        new.write_bytes(msgspec.json.encode(content))


def write_breaks(run: Run, shelves: Mapping[str, Shelf], lexicons: Lexicons, parent: Path) -> None:
    """A word starts as its gloss, and its subwords learn how it differs."""
    texts, chances = [], []
    for code, shelf in shelves.items():
        prose = _PROSE_SHARE.get(code, _USUAL_PROSE_SHARE) * bool(shelf.prose)
        for books, share in ((shelf.novels, 1 - prose), (shelf.prose, prose)):
            sizes = np.sqrt([len(book.words.keys) for book in books])
            shares = sizes / sizes.sum() * share * (_ENGLISH_SHARE if code == "en" else 1)
            for lexicon, part in ((code, 1 - _UNGLOSSED_SHARE), (UNSEEN, _UNGLOSSED_SHARE)):
                texts += [(book.words, lexicons[lexicon]) for book in books]
                chances += list(part * shares)

    english, shared = files.read_lexicon(parent), lexicons[UNSEEN]
    weights = recover_breaks(parent / files.BREAKS, english).state_dict()
    old, table = weights["words.weight"], torch.zeros(len(shared), weights["words.weight"].shape[1])
    known = min(shared.unglossed, english.first_unknown)
    table[PADDING + 1 : known] = old[PADDING + 1 : known]
    table[shared.unglossed] = old[english.first_unknown :].mean(dim=0)
    start = Start(weights | {"words.weight": table}, pace=1)
    steps, checkpoint = run.scaled(_BREAK_STEPS), run.checkpoint("breaks")
    reader = fit_breaks(texts, chances, steps, checkpoint, run.seed, start)
    export_breaks(reader, shared, run.output / files.BREAKS, "int8")
