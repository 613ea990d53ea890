import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the `train` extra")

from unshuffle.models.book.pauses import pause_facts
from unshuffle.models.book.tables import APPEARANCE_FACTS, PAIR_TABLES, PIECE_FACTS
from unshuffle.models.book.words import read_words
from unshuffle.models.graph import Graph
from unshuffle.research.training import loop
from unshuffle.research.training.book import positions
from unshuffle.research.training.book.books import FOLDS
from unshuffle.research.training.book.breaks import EdgeReader
from unshuffle.research.training.book.draws import some_pages, some_scenes
from unshuffle.research.training.book.network import BookEnsemble, EnsembleShape, Size
from unshuffle.research.training.export import export
from unshuffle.research.training.muon import Muon
from unshuffle.research.training.pair_network import Logits, ordering_loss


def fitted(checkpoint, schedule, stop_at=None):
    torch.manual_seed(0)
    network, seen = torch.nn.Linear(16, 16), []

    def loss_at(step, random):
        if step == stop_at:
            raise KeyboardInterrupt
        seen.append(step)
        rows = torch.tensor(random.normal(size=(64, 16)), dtype=torch.float32)
        return (network(rows) - rows.roll(-1, dims=1)).square().mean()

    loop.fit(network, loss_at, [(list(network.parameters()), 0.1)], schedule, checkpoint, 0)
    return network.weight[0].tolist(), seen


@pytest.mark.parametrize("choice", [{}, {"optimizer": Muon}])
def test_a_stopped_run_resumes_and_ends_as_an_unbroken_one(choice, tmp_path, monkeypatch):
    schedule = loop.Schedule(80, falling_share=0.9, rising_steps=1, **choice)
    monkeypatch.setattr(loop, "_SECONDS_BETWEEN_CHECKPOINTS", -1)
    unbroken, _ = fitted(tmp_path / "whole.safetensors", schedule)
    with pytest.raises(KeyboardInterrupt):
        fitted(tmp_path / "broken.safetensors", schedule, stop_at=30)
    resumed, steps = fitted(tmp_path / "broken.safetensors", schedule)
    assert steps == list(range(30, 80))
    assert resumed == unbroken == pytest.approx([0, 1, *[0] * 14], abs=0.05)


def test_muon_moves_as_far_along_a_weak_direction_as_along_a_strong_one():
    weight = torch.nn.Parameter(torch.zeros(25, 16))
    weight.grad = torch.eye(25, 16) * torch.linspace(1, 20, 16)
    Muon([{"params": [weight], "lr": 1.0}], weight_decay=0).step()
    assert weight.diagonal().tolist() == pytest.approx([-1] * 16, abs=0.35)


def test_the_loss_is_chance_for_no_opinion_and_nothing_for_the_truth():
    place = torch.arange(4.0)
    ahead = place - place[:, None]
    truth = Logits(*(30.0 * t[None] for t in (ahead.sign(), ahead == 1, place == 0, place == 3)))
    blank = Logits(*(torch.zeros_like(term) for term in truth))
    assert ordering_loss(truth, 2).item() == pytest.approx(0, abs=1e-6)
    assert ordering_loss(blank, 2).item() == pytest.approx(2 * np.log(2) + np.log(4))


def test_each_position_fit_is_the_ridge_solution_without_its_fold():
    random = np.random.default_rng(0)
    books = [(n % FOLDS, random.normal(size=(3, 5, 4)).astype("f")) for n in range(12)]
    fits = positions.fit_positions(books)
    for left_out, fit in enumerate(fits):
        rows = np.concatenate([views[0] for fold, views in books if fold != left_out])
        targets = np.tile(positions.place_targets(5), (len(rows) // 5, 1))
        gram = rows.T @ rows + positions._PENALTIES[0] * np.eye(4)
        assert fit[:4] == pytest.approx(np.linalg.solve(gram, rows.T @ targets), abs=1e-3)


@pytest.mark.parametrize("size", [Size(12, 2), Size(12, 1, draft_blocks=1)])
def test_an_exported_network_agrees_with_torch_at_another_size(size, tmp_path):
    def tables(count):
        cells = torch.arange(0, 5 * count, 2)
        return [
            torch.rand(PAIR_TABLES, count, count),
            torch.randn(count, PIECE_FACTS),
            torch.randn(len(cells), APPEARANCE_FACTS),
            cells // count,
            cells % count,
        ]

    torch.manual_seed(0)
    network, other = BookEnsemble(EnsembleShape(size, PAIR_TABLES, APPEARANCE_FACTS, 1)), tables(9)
    export(network, tables(4), tmp_path / "network.onnx")
    found = Graph(tmp_path / "network.onnx", 1)(*(table.numpy() for table in other))
    for exported, original in zip(found, network(*other), strict=True):
        assert exported == pytest.approx(original.detach().numpy(), abs=1e-4)


def test_in_some_training_stacks_each_chapter_starts_a_new_page():
    chapter = "opening " + "the long tale runs on " * 600 + "closing"
    words, random = read_words([chapter] * 6), np.random.default_rng(0)
    is_printed = []
    for _ in range(30):
        stack = some_pages(words, 25, random)
        assert np.diff(stack.bounds).min() > 0
        openings = np.flatnonzero(stack.keys == stack.spellings.index("opening"))
        is_printed.append(set(openings) <= set(stack.bounds))
    assert 5 < sum(is_printed) < 25


def test_training_stacks_are_whole_texts_and_excerpts():
    words = read_words(["So the long tale runs on and on and on and never stops to rest. " * 500])
    random = np.random.default_rng(0)
    facts = [pause_facts(some_pages(words, 6, random)) for _ in range(60)]
    ends = [(stack[0, 0], stack[-1, 1]) for stack in facts]
    assert min(ends.count((1, 1)), ends.count((0, 0))) > 6


def test_training_scenes_are_in_order_and_never_cross_a_chapters_end():
    sentence = "Then the {} went on and on with the long tale. "
    names = [f"c{letter}" for letter in "abcdefghijklmnopqrst"]
    words = read_words([sentence.format(name) * 300 for name in names])
    random = np.random.default_rng(0)
    for _ in range(10):
        scenes = some_scenes(words, random)
        held = [set(scenes.take([n]).spellings) & set(names) for n in range(len(scenes))]
        chapters = [name for (name,) in held]
        assert chapters == sorted(chapters)
        assert len(set(chapters)) < len(chapters)


def test_the_lstm_is_kept_out_of_cudas_autocast():
    reader, seen = EdgeReader(), []
    reader.lstm.register_forward_pre_hook(lambda *_: seen.append(torch.is_autocast_enabled("cuda")))
    torch.set_autocast_enabled("cuda", True)
    try:
        reader(torch.zeros(2, 1, reader.lstm.input_size))
    finally:
        torch.set_autocast_enabled("cuda", False)
    assert seen == [False]
