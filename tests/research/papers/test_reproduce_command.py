"""Both reproductions at the size `smoke`, with real training, on made-up texts."""

import importlib.util
import json
import shutil
import subprocess
import sys

import pytest

pytest.importorskip("torch", reason="needs the `train` extra")

import unshuffle
from unshuffle.cli.main import main

ORDER_WITHOUT_TORCH = """
import sys, unshuffle
print(unshuffle.order(sys.argv[3:], sys.argv[2], model=sys.argv[1]).texts, "torch" in sys.modules)
"""


def reproduce(paper, data, output, *flags):
    return main(["reproduce", paper, "--data", str(data), "-o", str(output), *map(str, flags)])


def results(folder):
    return json.loads((folder / "results.json").read_text())


def kim_flags(models):
    return ["--encoder", models / "bert", "--ner", models / "ner"]


@pytest.fixture(scope="module")
def chen(made_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("chen")
    assert reproduce("chen2016", made_data, folder, "--size", "smoke") == 0
    return folder


@pytest.fixture(scope="module")
def kim(made_data, tiny_models, tmp_path_factory):
    folder = tmp_path_factory.mktemp("kim")
    assert reproduce("kim2022", made_data, folder, "--size", "smoke", *kim_flags(tiny_models)) == 0
    return folder


def test_every_sentence_model_learns_and_stands_beside_its_published_figure(chen):
    rows = {row["model"]: row["Rouge-S"] for row in results(chen)["tables"]["Main results"]}
    assert all(rows[f"{encoder}-25"]["low"] > 0.7 for encoder in ("cbow", "cnn", "lstm"))
    assert (rows["lstm-25"]["published"], rows["random"]["value"]) == (0.8217, 0.5)
    categories = {row["category"] for row in results(chen)["tables"]["By category"]}
    assert categories == {"math", "phys", "qbio"}
    assert "[0.822]" in (chen / "report.md").read_text(encoding="utf-8")
    assert (chen / "by-length.png").read_bytes().startswith(b"\x89PNG")
    assert "<span style=" in (chen / "importance.html").read_text(encoding="utf-8")


def test_the_chapter_report_has_every_row_and_figure(kim):
    tables = results(kim)["tables"]
    assert len(tables["Ordering"]) == 19
    assert len({row["task"] for row in tables["Classifiers"]}) == 7
    assert all(
        row["core-seconds a book"]["value"] > 0 for row in tables["Against the shipped model"]
    )
    assert {path.stem for path in kim.glob("*.png")} == {"topic", "scores", "by-length"}
    assert "found by ner, without coreference" in (kim / "report.md").read_text(encoding="utf-8")


def test_the_papers_own_size_runs_on_stand_in_encoders(made_data, tiny_models, tmp_path):
    flags = ["--size", "paper", *kim_flags(tiny_models), "--encoder", tiny_models / "gpt2"]
    assert reproduce("kim2022", made_data, tmp_path, *flags) == 0
    tables = results(tmp_path)["tables"]
    assert len(tables["Ordering"]) == 18
    assert {"bert", "gpt2"} < {row["model"] for row in tables["Classifiers"]}


def test_bad_records_are_skipped_by_name(chen, kim):
    for folder in (chen, kim):
        skipped = results(folder)["skipped"]
        assert [name.split()[0] for name in skipped] == ["train.jsonl,", "bare", "void"]
        assert skipped["void (train.jsonl, line 4)"] == "it is empty"


def test_a_stopped_run_goes_on_to_the_same_results(chen, made_data, tmp_path):
    folder = shutil.copytree(chen, tmp_path / "stopped")
    shutil.rmtree(folder / "models/lstm-25")
    for path in [*folder.glob("checkpoints/lstm*"), *folder.glob("checkpoints/[ac][nu]*/lstm*")]:
        path.unlink()
    (folder / "results.json").unlink()
    finished = folder / "checkpoints/cnn-25.safetensors"
    written = finished.stat().st_mtime_ns
    assert reproduce("chen2016", made_data, folder) == 0
    assert results(folder) == results(chen)
    assert finished.stat().st_mtime_ns == written


def test_a_finished_run_needs_no_pretrained_model_again(kim, made_data, tmp_path):
    before = results(kim)
    assert reproduce("kim2022", made_data, kim, *kim_flags(tmp_path / "gone")) == 0
    assert results(kim)["tables"] == before["tables"]


def test_a_trained_sentence_model_orders_without_torch(chen):
    text = ["Recently the mill was old.", "Here the river was wide.", "Finally the night was cold."]
    command = [sys.executable, "-c", ORDER_WITHOUT_TORCH, chen / "models/cnn-25", "sentence"]
    done = subprocess.run([*command, *text[::-1]], capture_output=True, text=True, check=True)
    assert done.stdout == f"{text} False\n"


def test_a_trained_chapter_model_orders_every_shuffle_alike_without_torch(kim, made_data):
    text = json.loads((made_data / "novels/test.jsonl").read_text().splitlines()[0])["chapters"]
    here = unshuffle.order(text, "chapter", model=kim / "models/bert").texts
    command = [sys.executable, "-c", ORDER_WITHOUT_TORCH, kim / "models/bert", "chapter"]
    done = subprocess.run([*command, *text[::-1]], capture_output=True, text=True, check=True)
    assert done.stdout == f"{here} False\n"
    assert (
        len(unshuffle.order(["no one", "is here"], "chapter", model=kim / "models/bert").order) == 2
    )


def test_other_settings_or_data_are_not_mixed_into_a_run(chen, made_data, tmp_path, capsys):
    data = shutil.copytree(made_data, tmp_path / "data")
    (data / "abstracts/test.jsonl").write_text('{"abstract": "It is new. So is this."}')
    assert reproduce("chen2016", made_data, chen, "--size", "cpu") == 2
    assert reproduce("chen2016", data, chen) == 2
    assert capsys.readouterr().err.count("other settings") == 2


def test_a_split_with_nothing_to_order_is_explained(made_data, tmp_path, capsys):
    data = shutil.copytree(made_data, tmp_path / "data")
    (data / "abstracts/test.jsonl").write_text('{"abstract": "It has one sentence."}')
    assert reproduce("chen2016", data, tmp_path / "out") == 2
    assert "no text that this paper can use" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "remedy"), [("absent", "`hf download "), ("empty", "Copy the folder again.")]
)
def test_a_model_that_cannot_be_had_names_the_remedy(made_data, tmp_path, capsys, name, remedy):
    (tmp_path / "empty").mkdir()
    assert reproduce("kim2022", made_data, tmp_path / "out", "--ner", tmp_path / name) == 2
    assert remedy in capsys.readouterr().err


def test_a_model_that_tags_no_people_is_refused(made_data, tiny_models, tmp_path, capsys):
    assert reproduce("kim2022", made_data, tmp_path, "--ner", tiny_models / "bert") == 2
    assert "no label PER" in capsys.readouterr().err


def test_a_missing_extra_names_the_install_command(made_data, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda _: None)
    assert reproduce("chen2016", made_data, tmp_path) == 2
    assert "pip install '.[train]'" in capsys.readouterr().err
