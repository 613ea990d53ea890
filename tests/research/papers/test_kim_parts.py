import json
from dataclasses import replace
from itertools import combinations, permutations
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.special import softmax

torch = pytest.importorskip("torch", reason="needs the `train` extra")

from unshuffle.core.evidence import Evidence
from unshuffle.models.graph import Graph
from unshuffle.models.kim2022.people import Mention, every_name
from unshuffle.models.kim2022.signals import Signals
from unshuffle.models.kim2022.windows import Lengths, Windows
from unshuffle.research.papers.kim2022 import published, search
from unshuffle.research.papers.kim2022.books import Book
from unshuffle.research.papers.kim2022.classifier_tables import classifier_figures
from unshuffle.research.papers.kim2022.coreference import StanzaFinder
from unshuffle.research.papers.kim2022.examples import Examples
from unshuffle.research.papers.kim2022.networks import (
    export_packed,
    load_classifier,
    load_vocabulary,
)
from unshuffle.research.papers.kim2022.readers import make_reader, principal_axes
from unshuffle.research.papers.kim2022.settings import SIZES, Recipe
from unshuffle.research.papers.kim2022.training import train
from unshuffle.research.papers.shuffling import shuffle

BOOK = Book(["c", "a", "d", "b"], [2, 0, 3, 1])


def any_evidence(count, seed):
    draw = np.random.default_rng(seed).random
    return Evidence(draw((count, count)), draw((count, count)), draw(count), draw(count))


@pytest.mark.parametrize("seed", range(3))
def test_the_path_is_the_best_of_all(seed):
    evidence = replace(any_evidence(6, seed), before=np.zeros((6, 6)))
    assert search.exact_path(evidence) == list(max(permutations(range(6)), key=evidence.score))


def test_swapping_ends_where_no_swap_is_better():
    evidence = any_evidence(12, 0)
    order = search.swap_search(evidence, range(12), np.random.default_rng(0))
    assert evidence.score(order) > evidence.score(range(12))
    for a, b in combinations(order, 2):
        swapped = [{a: b, b: a}.get(chapter, chapter) for chapter in order]
        assert evidence.score(swapped) <= evidence.score(order) + 1e-9


def test_true_signals_give_the_true_order_in_the_papers_rows():
    before = np.less.outer(BOOK.places, BOOK.places) * 1.0
    follows = BOOK.follows() * 1.0
    signals = Signals(None, before, BOOK.is_first(), BOOK.is_last(), follows, follows + follows.T)
    found = search.every_method(signals, 0.9, np.random.default_rng(0))
    assert len(found) == 17
    assert all(published.ordering(method) for method in found)
    for method in (search.CHARACTER, search.BOUNDARY, search.ENDS, search.BEST):
        assert [BOOK.chapters[n] for n in found[method].order] == list("abcd")


@pytest.fixture(scope="module")
def vocabulary(tiny_models):
    return load_vocabulary(str(tiny_models / "bert"), 0)


def made_books(made_data, split):
    rows = (made_data / f"novels/{split}.jsonl").read_text().splitlines()
    return [Book(*shuffle(json.loads(row)["chapters"])) for row in rows if "Once" in row]


def test_labels_follow_the_true_order_and_not_the_shuffle(vocabulary):
    windows = Windows(vocabulary[0], Lengths())
    mentions = [Mention(chapter, at, at + 1, "A") for chapter in (0, 1, 3) for at in (0, 2, 4)]
    assert BOOK.mention_classes(mentions) == {0: 1, 2: 2, 3: 0, 5: 1, 6: 1, 8: 1}
    rows = Examples("boundary", windows, [BOOK]).drawn(Recipe(epochs=1), 0)
    assert len(rows) == 12
    joins = rows[rows["label"] == 1][["a", "b"]].tolist()
    assert {BOOK.chapters[a] + BOOK.chapters[b] for a, b in joins} == {"ab", "bc", "cd"}
    sampled = Examples("boundary", windows, [BOOK]).drawn(Recipe(epochs=100, negatives=0.5), 0)
    assert np.bincount(sampled["label"]).tolist() == [pytest.approx(450, abs=50), 300]


def test_the_papers_baselines_follow_from_its_class_frequencies():
    for task, frequency in {"entry": 0.0850, "middle": 0.8299}.items():
        always = classifier_figures(np.array([[frequency, 1, frequency, 1]]))[0, 0]
        assert always == pytest.approx(published.classifier(task, published.ALWAYS)[0], abs=1e-4)
        guess = classifier_figures(np.array([[frequency**2, frequency, frequency, 1]]))[0, 0]
        assert guess == pytest.approx(published.classifier(task, published.GUESSING)[0], abs=1e-3)


@pytest.mark.parametrize("family", ["roberta", "gpt2"])
def test_each_family_learns_and_its_graph_agrees(made_data, tiny_models, tmp_path, family):
    books = made_books(made_data, "test")
    network, tokenizer = load_classifier(str(tiny_models / family), 2, 0)
    windows = Windows(tokenizer, Lengths(4, 2, 4))
    examples = Examples("first", windows, books)
    train(network, examples, Recipe(rate=1e-2, epochs=60), tmp_path / "checkpoint", 0)
    rows = examples.drawn(Recipe(epochs=1), 0)
    assert network.run(examples.batch(rows))[0].argmax(1).tolist() == rows["label"].tolist()

    export_packed(network, tmp_path / "graph")
    book = windows.of(["Once", "the mill was old and cold", "it"], [])
    uneven = [book.window("boundary", 0, 1), book.window("boundary", 0, 2)]
    alone = [softmax(network.run(windows.pack([pair]))[0][0]) for pair in uneven]
    together = softmax(Graph(tmp_path / "graph", 1)(windows.pack(uneven))[0], axis=1)
    assert together == pytest.approx(np.array(alone), abs=0.05)


@pytest.mark.parametrize("classifier", ["character", "first", "last", "boundary"])
def test_each_readers_graph_picks_the_right_rival_in_unseen_books(
    made_data, vocabulary, tmp_path, classifier
):
    tokenizer, vectors = vocabulary
    windows = Windows(tokenizer, Lengths(mention=40, edge=6, boundary=5))

    def examples_of(split):
        books = made_books(made_data, split)
        return Examples(classifier, windows, books, [every_name(own.chapters) for own in books])

    torch.manual_seed(0)
    reader = make_reader(classifier, principal_axes(vectors, torch.ones(len(vectors))), windows)
    recipe = replace(SIZES["cpu"].recipe(classifier), batch=64, epochs=20, negatives=1)
    train(reader, examples_of("train"), recipe, tmp_path / "checkpoint", 0)
    export_packed(reader, tmp_path / "graph", is_quantised=False)

    unseen = examples_of("test")
    rows = unseen.drawn(Recipe(epochs=1), 0)
    chances = softmax(Graph(tmp_path / "graph", 1)(unseen.batch(rows))[0], axis=1)
    winners = np.flatnonzero(rows["label"] != unseen.common_class)
    assert len(winners)
    for row in winners:
        _, contest, _, _, label, _ = rows[row]
        assert chances[row, label] == chances[rows["contest"] == contest, label].max()


def test_stanzas_chains_make_pronouns_into_mentions():
    text = "Mr. Hale left Bath . He wept . It shone"
    starts = [0, *(n + 1 for n, letter in enumerate(text) if letter == " ")]
    words = [
        SimpleNamespace(start_char=at, end_char=at + len(word))
        for at, word in zip(starts, text.split(), strict=True)
    ]

    def chain(*spans):
        links = [SimpleNamespace(sentence=0, start_word=a, end_word=b) for a, b in spans]
        return SimpleNamespace(mentions=links)

    document = SimpleNamespace(
        ents=[SimpleNamespace(type=t, **vars(words[n])) for t, n in (("PERSON", 1), ("GPE", 3))],
        sentences=[SimpleNamespace(words=words)],
        coref=[chain((0, 2), (5, 6), ((6, 1), (6, 1))), chain((3, 4), (8, 9))],
    )
    found = StanzaFinder(lambda _: document)([text])
    assert [(text[m.start : m.end], m.person) for m in found] == [
        ("Mr. Hale", "Mr Hale"),
        ("He", "Mr Hale"),
    ]
