import json
import shutil

import pytest

torch = pytest.importorskip("torch", reason="needs the `train` extra")

import unshuffle
from unshuffle.cli.main import main
from unshuffle.evaluate.rows import read_split
from unshuffle.models.book.model import read_lexicon
from unshuffle.models.loading import load_model
from unshuffle.research.training.listwise import batches, grafting
from unshuffle.research.training.listwise.encoder import Nibbles
from unshuffle.research.training.listwise.start import recover_listwise

GERMAN = {"the": "der", "and": "und", "was": "war", "she": "sie", "said": "sagte", "went": "ging"}
TEXTS = ["Orla ging zur Mühle.", "Es war spät.", "Orla ging heim.", "Sie sagte es."]


@pytest.fixture(scope="module")
def data(tiny_data, tmp_path_factory):
    folder = shutil.copytree(tiny_data, tmp_path_factory.mktemp("native") / "data")

    def in_german(novel):
        texts = (" ".join(GERMAN.get(w, w) for w in each.split()) for each in novel["chapters"])
        return {**novel, "kind": "novel", "language": "de", "chapters": list(texts)}

    (folder / "native").mkdir()
    rows = map(in_german, read_split(folder / "novels", "train"))
    (folder / "native/train.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return folder


def train(data, output, *flags):
    return main(["train", "--data", str(data), "-o", str(output), "--effort", "0.001", *flags])


def test_a_sentence_model_is_grafted_and_can_then_be_trained_again(
    data, encoder, tmp_path, monkeypatch
):
    monkeypatch.setattr(grafting, "_SAMPLE_PIECES", 20)
    monkeypatch.setattr(grafting, "_BRIDGE_SETS", 20)
    monkeypatch.setattr(batches, "_SETS_SORTED_TOGETHER", 20)
    english, grafted = tmp_path / "english", tmp_path / "grafted"
    flags = ["--unit", "sentence", "--encoder", encoder]
    assert train(data, english, *flags) == 0
    assert train(data, grafted, *flags, "--from", str(english)) == 0
    assert load_model("sentence", grafted).languages == ["de", "en"]
    assert not unshuffle.order(TEXTS, model=grafted, language="de").notes
    assert recover_listwise(grafted / "network.onnx").embeddings.word_embeddings.codes.any()


def test_layers_of_another_size_cannot_be_grafted(data, encoder, tmp_path, capsys):
    assert train(data, tmp_path, "--unit", "sentence", "--encoder", encoder, "--from", "fast") == 2
    assert "differ in size" in capsys.readouterr().err


def test_the_whole_book_model_learns_the_languages_of_the_data(data, encoder, tmp_path):
    assert train(data, tmp_path, "--from", "shipped", "--encoder", encoder) == 0
    assert "der" in read_lexicon(tmp_path, "de").known[:20]
    for unit in ("chapter", "page", "paragraph"):
        assert not unshuffle.order(TEXTS, unit, model=tmp_path, language="de").notes
    with pytest.warns(unshuffle.UnshuffleWarning, match="nor like another language"):
        unshuffle.order(TEXTS, "page", model=tmp_path, language="fr")


def test_four_bits_keep_nearly_all_of_a_table():
    table, nibbles = torch.randn(50, 64, generator=torch.manual_seed(0)), Nibbles(50, 64)
    nibbles.load_state_dict(Nibbles.packed(table))
    assert (nibbles(torch.arange(50)) - table).square().mean() < 0.02
