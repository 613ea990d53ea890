"""With the shipped weights of separation. The toy model orders, as that is not at issue."""

import csv
import random
from itertools import islice

import pypdfium2 as pdfium
import pytest

from unshuffle import order, split
from unshuffle.cli import demo
from unshuffle.cli.main import main
from unshuffle.evaluate.rows import read_rows
from unshuffle.separation import find_documents
from unshuffle.text.pages import split_pages

pytestmark = pytest.mark.usefixtures("toy_model")


def separated(documents, unit, seed=0):
    pile = [piece for document in documents for piece in document]
    random.Random(seed).shuffle(pile)
    return [part.texts for part in order(pile, unit, separate=True).parts]


def is_called_mixed(pieces, unit):
    return any("--separate" in note for note in order(pieces, unit).notes)


def test_one_story_stays_whole_with_its_blank_pages():
    chapters = [chapter.text for chapter in demo.story()]
    assert len(separated([chapters], "chapter")) == 1
    assert not is_called_mixed(chapters, "chapter")
    assert len(separated([[*split_pages(" ".join(chapters)), "", ""]], "page")) == 1


@pytest.mark.parametrize("unit", ["sentence", "paragraph", "page", "chapter"])
@pytest.mark.parametrize("texts", [["", ""], ["a", "a", "a"], ["1", "", "²", "猫", "9" * 5000]])
def test_no_piece_is_lost_however_little_it_says(texts, unit):
    assert sorted(order(texts, unit, separate=True).order) == list(range(len(texts)))


@pytest.mark.parametrize(("folder", "unit"), [("novels", "chapter"), ("articles", "paragraph")])
def test_three_texts_are_gathered_alike_from_every_shuffle(shared, folder, unit):
    rows = islice(read_rows(shared / "data" / folder / "validation.jsonl.xz"), 0, 30, 10)
    documents = [row[f"{unit}s"][:5] for row in rows]
    found = separated(documents, unit)
    assert sorted(map(sorted, found)) == sorted(map(sorted, documents))
    assert separated(documents, unit, seed=1) == found
    assert is_called_mixed([piece for own in documents for piece in own], unit)


def test_two_papers_of_one_journal_and_an_opinion_become_three_pdfs(shared, tmp_path):
    names = ["paper-endo21a", "paper-gopal21a", "court-scotus-09-10245"]
    originals = [pdfium.PdfDocument(shared / f"data/documents/{name}.pdf") for name in names]
    origins = [(own, page) for own, pdf in enumerate(originals) for page in range(len(pdf))]
    random.Random(0).shuffle(origins)
    with pdfium.PdfDocument.new() as pile:
        for own, page in origins:
            pile.import_pages(originals[own], [page])
        pile.save(tmp_path / "pile.pdf")

    assert main(["order", str(tmp_path / "pile.pdf"), "--separate", "-o", str(tmp_path / "s")]) == 0
    rows = list(csv.DictReader((tmp_path / "s/index.csv").read_text("utf-8").splitlines()))
    homes = {(own, row["file"]) for (own, _), row in zip(origins, rows, strict=True)}
    assert len(homes) == len({file for _, file in homes}) == 3
    for own, file in homes:
        assert len(pdfium.PdfDocument(tmp_path / "s" / file)) == len(originals[own])


def pages_of(shared, *names):
    return [split(shared / f"data/documents/{name}.pdf", "page") for name in names]


def test_two_opinions_of_one_court_keep_their_own_pages(shared):
    one, other = pages_of(shared, "court-scotus-06-11206", "court-scotus-09-10245")
    found = find_documents([*other, *one], "page")
    assert found == [list(range(len(other))), list(range(len(other), len(other) + len(one)))]


def test_parts_whose_page_numbers_take_turns_are_one_document(shared):
    (thesis,) = pages_of(shared, "thesis-czifro")
    assert len(find_documents(thesis, "page")) == 1


def test_chinese_and_japanese_pages_are_told_apart(shared):
    documents = pages_of(shared, "spec-openchain-ja", "spec-openchain-zh")
    found = find_documents([page for own in documents for page in own], "page")
    assert sorted(map(len, found)) == sorted(map(len, documents))
