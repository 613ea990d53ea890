import importlib.util
import json
import shutil

import pytest

import unshuffle
from unshuffle.cli.main import main
from unshuffle.core.units import MODEL_UNITS
from unshuffle.models.loading import SHIPPED, load_model

needs_torch = pytest.mark.skipif(
    importlib.util.find_spec("torch") is None, reason="needs the `train` extra"
)
TEXTS = ["Orla came to the mill.", "It was late.", "Orla went by the mill.", "She said so."]


def train(data, output, *flags):
    return main(["train", "--data", str(data), "-o", str(output), "--effort", "0.001", *flags])


@needs_torch
def test_a_trained_book_model_orders_every_unit_and_is_not_overwritten(tiny_data, tmp_path, capsys):
    folder = tmp_path / "model"
    assert train(tiny_data, folder) == 0
    for unit in MODEL_UNITS:
        assert sorted(unshuffle.order(TEXTS, unit, model=folder).order) == [0, 1, 2, 3]
    assert load_model("chapter", folder).signature != load_model("chapter").signature
    assert "effort 0.001" in (folder / "README.md").read_text()

    assert train(tiny_data, folder, "--seed", "1") == 2
    assert "other settings" in capsys.readouterr().err


@needs_torch
def test_more_novels_retrain_what_serves_chapters_and_keep_the_rest(tiny_data, tmp_path, capsys):
    folder, shipped = tmp_path / "model", SHIPPED / "book"
    assert train(tiny_data, folder, "--from", "shipped") == 0
    assert load_model("page", folder).units == load_model("page").units
    assert sorted(unshuffle.order(TEXTS, "chapter", model=folder).order) == [0, 1, 2, 3]
    graphs = [path.name for path in shipped.glob("*.onnx")]
    new = {name for name in graphs if (folder / name).read_bytes() != (shipped / name).read_bytes()}
    assert new == {"chapters.onnx", "mentions.onnx"}

    many = str(SHIPPED / "book-multilingual")
    assert train(tiny_data, tmp_path / "other", "--from", many) == 2
    assert "many languages" in capsys.readouterr().err


@needs_torch
def test_a_wrongly_cut_book_of_gutenbergs_is_left_out(tmp_path):
    from unshuffle.research.training.book.books import TrainingBooks
    from unshuffle.research.training.run import Run

    chapter = "It was late, and Orla went by the mill. " * 60
    cuts = {"Sound": [chapter] * 4, "Miscut": [chapter, chapter, chapter * 9]}
    rows = [{"author": name, "paper_filter": True, "chapters": cut} for name, cut in cuts.items()]
    (tmp_path / "novels").mkdir()
    (tmp_path / "novels/train.jsonl").write_text("\n".join(map(json.dumps, rows)))
    run = Run(tmp_path, tmp_path / "model")
    run.begin()
    assert [book.author for book in TrainingBooks(run).novels()] == ["Sound"]


@needs_torch
def test_added_novels_and_modern_prose_are_learnt_from(tiny_data, tmp_path):
    from unshuffle.research.training.book.books import TrainingBooks
    from unshuffle.research.training.book.train import write_lexicon_and_breaks
    from unshuffle.research.training.run import Run

    data = shutil.copytree(tiny_data, tmp_path / "data")
    shutil.copytree(data / "novels", data / "more-novels")
    (data / "varied").mkdir()
    row = {"kind": "contract", "lines": ["The tenant shall pay the rent."] * 600}
    (data / "varied/train.jsonl").write_text(json.dumps(row))
    run = Run(data, tmp_path / "model", effort=0.0001)
    run.begin()
    books = TrainingBooks(run)
    assert len(books.novels()) == 12

    graphs = []
    for modern in ([], books.modern()):
        write_lexicon_and_breaks(run, books.novels(), modern)
        graphs.append((run.output / "breaks.onnx").read_bytes())
    assert graphs[0] != graphs[1]


@needs_torch
@pytest.mark.parametrize("family", ["Albert", "Bert", "Roberta"])
def test_any_encoder_of_a_known_family_can_be_fine_tuned(tiny_data, tmp_path, family):
    folder = tmp_path / "model"
    assert train(tiny_data, folder, "--unit", "sentence", *tiny_encoder(tmp_path, family)) == 0
    assert sorted(unshuffle.order(TEXTS, "sentence", model=folder).order) == [0, 1, 2, 3]


@needs_torch
def test_a_model_goes_on_from_its_folder_as_a_student(tiny_data, tmp_path):
    first, student = str(tmp_path / "first"), tmp_path / "student"
    assert train(tiny_data, first, "--unit", "sentence", *tiny_encoder(tmp_path, "Bert")) == 0
    assert train(tiny_data, student, "--unit", "sentence", "--from", first, "--teacher", first) == 0
    odds = load_model("sentence", student).relatedness(TEXTS)
    assert odds.shape == (4, 4)
    assert (odds == odds.T).all()
    assert "teacher listwise-" in (student / "README.md").read_text()


def tiny_encoder(tmp_path, family):
    import transformers

    letters = "abcdefghijklmnopqrstuvwxyz."
    tokens = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    vocabulary = {token: number for number, token in enumerate(tokens)}
    config = getattr(transformers, f"{family}Config")(
        vocab_size=len(tokens),
        hidden_size=16,
        num_hidden_layers=3,
        num_attention_heads=2,
        intermediate_size=16,
    )
    encoder = tmp_path / "encoder"
    transformers.AutoModel.from_config(config).save_pretrained(encoder)
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(encoder)
    return "--encoder", str(encoder)


@needs_torch
@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (None, "has no train"),
        ([{"id": "odd", "chapters": "text"}], "Row odd has no list"),
        ([{"chapters": ["Too", "short."]}], "no training novel"),
    ],
)
def test_data_that_cannot_be_learnt_from_is_explained(tmp_path, capsys, rows, message):
    novels = tmp_path / "data/novels"
    novels.mkdir(parents=True)
    if rows:
        (novels / "train.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert train(novels.parent, tmp_path / "model") == 2
    assert message in capsys.readouterr().err


@needs_torch
def test_a_folder_of_other_files_is_left_alone(tiny_data, tmp_path, capsys):
    (tmp_path / "README.md").write_text("mine")
    assert train(tiny_data, tmp_path) == 2
    assert "Name a new folder" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_missing_extra_names_the_install_command(tiny_data, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda _: None)
    assert train(tiny_data, tmp_path / "model") == 2
    assert "pip install '.[train]'" in capsys.readouterr().err


@pytest.mark.parametrize(
    "flags", [["--effort", "0"], ["--effort", "nan"], ["--encoder", "bert"], ["--teacher", "fast"]]
)
def test_flags_that_make_no_sense_are_refused_before_anything_is_written(
    tiny_data, tmp_path, flags
):
    assert train(tiny_data, tmp_path / "model", *flags) == 2
    assert not (tmp_path / "model").exists()
