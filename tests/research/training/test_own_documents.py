import gzip
import json
import random
import zipfile

import numpy as np
import pytest

pytest.importorskip("torch", reason="needs the `train` extra")

import unshuffle
from unshuffle.cli.main import main
from unshuffle.core.document import ReadOptions
from unshuffle.models.book.words import read_words
from unshuffle.models.cleaning import clean
from unshuffle.models.folder import read_manifest
from unshuffle.models.language import knows, language_of
from unshuffle.models.loading import SHIPPED, load_model
from unshuffle.reasons.sources import sources_of
from unshuffle.research.corpora.documents import Text, read_documents
from unshuffle.research.training.own import book, train
from unshuffle.research.training.own.holding_out import Division, divide
from unshuffle.research.training.own.measuring import comparison

ENGLISH = "the a and was to of it she said went by then"
FRENCH = "le la et était dans de il elle qu'il l'homme les une"
GERMAN = "der die und war im Haus nicht sie ein Mann zu dem"
HUNGARIAN = "az és hogy nem volt egy csak még már ember úgy így"


def pieces(seed, count, sentences=2, common=ENGLISH):
    """Neighbours share made-up words."""
    draw = random.Random(seed)
    rare = ["".join(draw.choices("bdfgklmnoaeiu", k=7)) for _ in range(6 * count + 6)]

    def sentence(near):
        words = [*draw.choices(common.split(), k=7), *draw.choices(near, k=2)]
        return f"{draw.choice(near[::6]).title()} {' '.join(draw.sample(words, 9))}."

    return [
        " ".join(sentence(rare[6 * n : 6 * n + 12]) for _ in range(sentences)) for n in range(count)
    ]


def text_of(seed, count, author=None):
    return Text(f"text {seed}", author or str(seed), [[piece] for piece in pieces(seed, count)])


def read(path, unit):
    return list(read_documents([path], unit, ReadOptions(), leave_out=path / "model"))


def test_documents_of_any_kind_are_read_and_the_rest_named(tmp_path):
    said = pieces(0, 5)
    (tmp_path / "a.txt").write_text("\n\n".join(said))
    (tmp_path / "b.html").write_text("".join(f"<p>{piece}</p>" for piece in said))
    (tmp_path / "c.jsonl").write_text(json.dumps({"paragraphs": said}) + "\n{oops\n")
    with zipfile.ZipFile(tmp_path / "d.zip", "w") as archive:
        archive.writestr("inner.md", "\n\n".join(said))
    (tmp_path / "e.docx").write_text("not Word")
    for name in ("model/README.md", "older/README.md", "older/model.json"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("\n\n".join(said))
    with pytest.warns(unshuffle.UnshuffleWarning) as caught:
        assert [text.pieces for text in read(tmp_path, "paragraph")] == [said] * 4
    damaged_row, unreadable = (str(warning.message) for warning in caught)
    assert "c.jsonl, line 2" in damaged_row
    assert "e.docx" in unreadable
    (text,) = read(tmp_path / "a.txt", "sentence")
    assert [len(part) for part in text.parts] == [4, 4, 2]


@pytest.mark.parametrize(
    ("unit", "row_of"),
    [
        ("paragraph", list),
        ("sentence", lambda said: {"texts": said}),
        ("page", lambda said: {"pages": said}),
        ("paragraph", lambda said: {"chapters": ["\r\n\r\n".join(said)]}),
    ],
)
def test_each_row_of_a_batch_is_a_text(tmp_path, unit, row_of):
    texts = [pieces(seed, 3, sentences=1) for seed in range(2)]
    lines = "".join(json.dumps(row_of(said)) + "\n" for said in texts)
    (tmp_path / "rows.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    assert [[p.strip() for p in text.pieces] for text in read(tmp_path, unit)] == texts


def test_rows_that_hold_whole_documents_are_not_taken_for_paragraphs(tmp_path):
    texts = [pieces(seed, 3) for seed in range(2)]
    rows = (json.dumps({"text": "\n\n".join(said)}) + "\n" for said in texts)
    (tmp_path / "rows.jsonl").write_text("".join(rows))
    assert [text.pieces for text in read(tmp_path, "paragraph")] == texts


def test_a_folder_of_chapter_files_is_one_book(tmp_path):
    chapters = pieces(0, 11)
    for number, chapter in enumerate(chapters, 1):
        (tmp_path / f"{number}.txt").write_text(chapter)
    (tmp_path / "model").mkdir()  # as on going on with a run that writes there
    with pytest.warns(unshuffle.UnshuffleWarning, match="chapters of one text"):
        assert [text.pieces for text in read(tmp_path, "chapter")] == [chapters]


def sides(division):
    learnt = {piece for text in division.training for piece in text.pieces}
    return learnt, {piece for each in division.sets for piece in each}


def test_no_copy_or_author_is_on_both_sides():
    texts = [text_of(seed, 16, author=f"author {seed // 2}") for seed in range(20)]
    copies = [Text("copy", "thief", [[p.upper()] for p in text.pieces[1:]]) for text in texts]
    with pytest.warns(unshuffle.UnshuffleWarning, match="Skipped copy: it repeats"):
        division = divide([*copies, *texts], "paragraph")
    assert division == divide(texts[::-1], "paragraph")
    learnt, held = sides(division)
    authors = [{text.author for text in texts if side & {*text.pieces}} for side in (learnt, held)]
    assert [len(authors[0]), len(authors[1]), len(authors[0] & authors[1])] == [8, 2, 0]


def test_a_set_that_other_documents_quote_is_not_measured_on():
    quoted = text_of("quoted", 8).parts
    texts = [Text("", str(n), [*quoted, *text_of(n, 8).parts]) for n in range(10)]
    learnt, held = sides(divide(texts, "paragraph"))
    assert (len(held), learnt & held) == (16, set())


def test_one_long_document_is_held_out_by_stretches():
    whole = text_of(0, 200)
    division = divide([whole], "paragraph")
    learnt, held = sides(division)
    assert (len(learnt), len(held), len(learnt | held)) == (160, 40, 200)
    assert all(" ".join(each) in " ".join(whole.pieces) for each in division.sets)


@pytest.mark.parametrize(
    ("gains", "verdict"),
    [
        ([0.1, 0.2] * 5, "is better"),
        ([-0.1, -0.2] * 5, "is worse"),
        ([0.3, -0.2] * 5, "did not clearly help"),
        ([0.1, 0.2], "Too little was held out"),
    ],
)
def test_the_verdict_claims_no_more_than_the_interval_shows(gains, verdict):
    old = np.full((len(gains), 3), 0.5)
    division = Division([], [["a", "b"]] * len(gains), range(len(gains)), "document")
    assert verdict in comparison(old + np.c_[gains], {"old": old}, division, "sentence")


def test_an_adapted_paragraph_model_resumes_and_serves_like_the_shipped_one(
    tmp_path, capsys, monkeypatch
):
    (tmp_path / "long.txt").write_text("\n\n".join(pieces(0, 48, sentences=1)))
    folder = tmp_path / "model"
    command = ["train", str(tmp_path), "--unit", "paragraph", "--effort", "0.1", "-o", str(folder)]

    def interrupt(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as stopped:
        stopped.setattr(train, "train_listwise", interrupt)
        assert main(command) == 130
    with pytest.raises(unshuffle.UnshuffleError, match="has not finished"):
        load_model("paragraph", folder)
    monkeypatch.setattr(book.stages, "train_network", None)  # that stage is done
    monkeypatch.setattr(train, "_FEWEST_TO_CALIBRATE", 1)
    assert main(command) == 0

    card, result = (folder / "README.md").read_text(), capsys.readouterr().out
    assert "gain over the shipped model" in result
    assert result in card
    assert str(tmp_path) not in card
    assert [path.name for path in (folder / "checkpoints").iterdir()] == ["run.json"]
    assert read_manifest(folder).calibrations != read_manifest(SHIPPED / "fast").calibrations

    few, many = pieces(1, 5), pieces(2, 50, sentences=1)
    assert {source.folder.parent for source in sources_of(folder, "paragraph", 5, "en")} == {folder}
    new, old = (load_model("paragraph", f).evidence(few, "paragraph") for f in (folder, "fast"))
    assert 0.9 < np.corrcoef(new.next.ravel(), old.next.ravel())[0, 1] < 1
    assert sorted(unshuffle.order(many, "paragraph", model=folder).texts) == sorted(many)
    with pytest.warns(unshuffle.UnshuffleWarning, match="the shipped model is used"):
        assert unshuffle.order(few, "chapter", model=folder) == unshuffle.order(few, "chapter")


def train_on_novels(folder, common, *flags):
    for seed in range(3):
        chapters = enumerate(pieces(seed, 24, sentences=8, common=common), 1)
        novel = "".join(f"Chapter {number}\n\n{text}\n\n\n" for number, text in chapters)
        (folder.parent / f"{seed}.txt").write_text(novel, encoding="utf-8")
    return main(["train", str(folder.parent), "--effort", "0.1", *flags, "-o", str(folder)])


@pytest.mark.parametrize(
    ("common", "parent", "known"),
    [
        (FRENCH, "shipped", {"l'", "était"}),
        (FRENCH, SHIPPED / "book", {"l'", "homme", "était"}),
        (HUNGARIAN, "shipped", {"hogy", "ember"}),
    ],
)
def test_novels_give_a_model_with_a_lexicon_of_their_language(
    tmp_path, capsys, common, parent, known
):
    folder = tmp_path / "model"
    assert train_on_novels(folder, common, "--from", str(parent)) == 0
    assert ("add --encoder" in capsys.readouterr().err) == (common == HUNGARIAN)
    # A few books would only wear away a network that suits them.
    assert same_as_shared(folder, "chapters.onnx") == (parent == "shipped")
    assert known < set(load_model("chapter", folder).lexicon.known[:50])
    assert known < set(read_manifest(folder).language)
    assert not unshuffle.order(pieces(9, 4, common=common), "chapter", model=folder).notes
    for texts in (pieces(9, 4), ["他们走了。" * 9, "天亮了。" * 9, "هو ذهب"]):
        with pytest.warns(unshuffle.UnshuffleWarning, match="language that this model"):
            assert sorted(unshuffle.order(texts, "chapter", model=folder).texts) == sorted(texts)


def same_as_shared(folder, name):
    return (folder / name).read_bytes() == (SHIPPED / "book-multilingual" / name).read_bytes()


def test_an_encoder_glosses_a_new_language_for_chapters_and_pages_at_once(
    tmp_path, encoder, capsys
):
    folder = tmp_path / "model"
    assert train_on_novels(folder, HUNGARIAN, "--encoder", encoder) == 0
    assert "add --encoder" not in capsys.readouterr().err
    assert "glossed by encoder" in (folder / "README.md").read_text()
    lexicon = load_model("page", folder).lexicon
    assert lexicon.unglossed not in lexicon.rows(HUNGARIAN.split())
    assert not same_as_shared(folder, "breaks.onnx")
    assert not unshuffle.order(pieces(9, 4, common=HUNGARIAN), "page", model=folder).notes


@pytest.mark.parametrize(
    ("common", "flags", "message"),
    [
        (FRENCH, [], "knows the language of these documents already"),
        (HUNGARIAN, ["--from", str(SHIPPED / "book")], "--from names another"),
        (HUNGARIAN, ["--from", "new"], "has no encoder"),
        (HUNGARIAN, [], "Cannot load the model"),
    ],
)
def test_an_encoder_that_cannot_serve_is_refused(tmp_path, capsys, common, flags, message):
    assert train_on_novels(tmp_path / "model", common, "--encoder", str(tmp_path), *flags) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "model").exists()


def test_a_models_language_is_told_from_others():
    french = language_of([pieces(seed, 20, common=FRENCH) for seed in range(9)])
    assert language_of([pieces(0, 8)]) == {}
    assert knows(french, pieces(9, 8, common=FRENCH), "fr")
    assert not knows(french, pieces(9, 8, common=GERMAN), "de")


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Qu’il aime l'eau aujourd'hui", "qu' il aime l' eau aujourd'hui"),
        ("I don't know t'other", "i don't know t'other"),
        ("Sie rief: „Halt!“ und »Geh«.", 'sie rief : “ halt ! " und “ geh " .'),
        ("天亮了。", "天 亮 了 。"),
    ],
)
def test_other_languages_are_cut_into_their_words(text, tokens):
    words = read_words([clean(text)])
    assert [words.spellings[key] for key in words.keys] == tokens.split()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--unit", "paragraph"], "5 paragraphs, and training needs at least 40"),
        (["--data", "."], "Name either"),
        (["--from", "nowhere"], "nowhere is not a folder"),
        (["--unit", "sentence", "--encoder", "bert"], "Add --from new"),
        (["missing.txt"], "does not exist"),
    ],
)
def test_what_cannot_be_trained_on_is_explained_and_writes_nothing(
    tmp_path, capsys, flags, message
):
    (tmp_path / "a.txt").write_text("\n\n".join(pieces(0, 5)))
    assert main(["train", str(tmp_path / "a.txt"), *flags, "-o", str(tmp_path / "model")]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "model").exists()
