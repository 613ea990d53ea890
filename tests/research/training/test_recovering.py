from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the `train` extra")

import onnx
from tokenizers import Tokenizer, models, pre_tokenizers

from unshuffle.core.errors import UnshuffleError
from unshuffle.models.book import model as files
from unshuffle.models.book.counts import count_words
from unshuffle.models.book.mentions import find_appearances, gather_contexts
from unshuffle.models.book.tables import Readers
from unshuffle.models.book.words import read_words
from unshuffle.models.graph import Graph
from unshuffle.models.listwise.inputs import build_inputs
from unshuffle.models.loading import SHIPPED, load_model
from unshuffle.research.training import recovering
from unshuffle.research.training.book.network import BookEnsemble
from unshuffle.research.training.export import export
from unshuffle.research.training.format1 import OldGraph
from unshuffle.research.training.listwise.batches import stack
from unshuffle.research.training.listwise.encoder import Shape
from unshuffle.research.training.listwise.network import ListwiseNetwork
from unshuffle.research.training.listwise.start import SETTINGS, recover_listwise
from unshuffle.research.training.weight_index import index_path, read_index

BOOK = SHIPPED / "book"
TEXTS = [
    "One night a stranger named Orla came to the mill with a lantern.",
    "The miller took the lantern from Orla, and asked what she wanted.",
    "She wanted work, she said, and the miller gave her some.",
    "Years later the mill was Orla's own.",
]


def as_function(network):
    def call(*arrays):
        with torch.no_grad():
            outputs = network(*map(torch.tensor, arrays))
        return [each.numpy() for each in ([outputs] if torch.is_tensor(outputs) else outputs)]

    return call


def relative_error(found, wanted):
    found, wanted = (np.concatenate([a.ravel() for a in arrays]) for arrays in (found, wanted))
    return np.linalg.norm(found - wanted) / np.linalg.norm(wanted)


@pytest.mark.parametrize("unit", ["chapter", "page", "paragraph"])
def test_a_recovered_ensemble_gives_its_graphs_outputs(unit):
    path, tables = BOOK / files.NETWORKS[unit], load_model("chapter").tables(TEXTS, unit)
    found = as_function(recovering.recover_ensemble(path))(*tables)
    assert relative_error(found, Graph(path, 1)(*tables)) < 1e-4


def test_the_recovered_readers_give_their_graphs_outputs():
    model = load_model("chapter")
    counts = count_words(read_words(TEXTS), model.lexicon)
    recovered = Readers(
        as_function(recovering.recover_breaks(BOOK / files.BREAKS, model.lexicon)),
        as_function(recovering.recover_mentions(BOOK / files.MENTIONS, model.lexicon)),
    )
    contexts = gather_contexts(counts, find_appearances(counts))
    assert relative_error(recovered.mentions(*contexts), model.readers.mentions(*contexts)) < 1e-4
    # An 8-bit graph also rounds what passes through it.
    assert relative_error(recovered.read_edges(counts), model.readers.read_edges(counts)) < 0.05


SHARED = Shape(300, 128, 16, 96, 384, 2, layers=(0, 0, 0, 1, 1, 1), frozen_depth=3, local_depth=3)


@pytest.mark.parametrize(
    ("options", "bytes_a_weight", "tolerance"),
    [
        ({}, 4, 1e-5),
        ({"storage": "int8"}, 1, 0.05),
        ({"quantised": ["Gather", "MatMul"]}, 1, 0.15),
    ],
)
def test_a_network_that_repeats_layers_is_stored_once_and_comes_back(
    tmp_path, options, bytes_a_weight, tolerance
):
    torch.manual_seed(0)
    network, path = ListwiseNetwork(SHARED), tmp_path / "network.onnx"
    network.layers[1].output.load_state_dict(network.layers[0].output.state_dict())
    tokenizer = Tokenizer(models.WordLevel({"?": 0, "the": 1, "mill": 2}, unk_token="?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    inputs = [array[None] for array in build_inputs(tokenizer, TEXTS, SETTINGS)]
    export(
        network,
        stack([build_inputs(tokenizer, TEXTS[:3], SETTINGS)]),
        path,
        shape=SHARED,
        **options,
    )

    stored = sum(len(entry.raw_data) for entry in onnx.load(path).graph.initializer)
    assert stored < 1.3 * bytes_a_weight * sum(w.numel() for w in network.parameters())
    assert index_path(path).stat().st_size < 20_000
    recovered, wanted = recover_listwise(path), as_function(network)(*inputs)
    assert recovered.shape == SHARED
    assert relative_error(as_function(recovered)(*inputs), wanted) < tolerance
    assert relative_error(Graph(path, 1)(*inputs), wanted) < tolerance


@pytest.mark.parametrize(
    "name", [files.BREAKS, files.MENTIONS, files.NETWORKS["page"], files.NETWORKS["paragraph"]]
)
def test_a_graph_with_no_index_gives_the_same_weights(name):
    """These shipped graphs are stored as those of format 1 were."""
    graph = onnx.load(BOOK / name).graph
    indexed, _ = read_index(BOOK / name, graph)
    torch.testing.assert_close(OldGraph(graph).weights, indexed, rtol=0, atol=0)


def test_chapter_networks_stored_as_in_format_1_are_recovered(tmp_path):
    """They were two, in full precision, and had no index."""
    shipped = recovering.recover_ensemble(BOOK / files.NETWORKS["chapter"])
    old, path = BookEnsemble(replace(shipped.shape, members=2)), tmp_path / "chapters.onnx"
    old.members = shipped.members[:2]
    export(old, [*map(torch.tensor, load_model("chapter").tables(TEXTS, "chapter"))], path)
    recovered = recovering.recover_ensemble(path)
    assert recovered.shape == old.shape
    torch.testing.assert_close(recovered.state_dict(), old.state_dict(), rtol=0, atol=0)


@pytest.mark.parametrize("name", [files.LEXICON, files.MENTIONS])
@pytest.mark.parametrize("recover", [recovering.recover_ensemble, recover_listwise])
def test_a_file_that_is_not_that_network_is_called_damaged(name, recover):
    with pytest.raises(UnshuffleError, match="damaged"):
        recover(BOOK / name)
