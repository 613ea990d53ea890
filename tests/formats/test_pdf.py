import contextlib
import io
import json
import random
import re
import subprocess
import sys
import warnings

import pytest
from made_pdfs import typeset
from PIL import Image
from pypdf import PdfReader
from pypdf.annotations import Link

from unshuffle.core.document import ReadOptions, Source
from unshuffle.core.errors import UnshuffleError, UnshuffleWarning
from unshuffle.core.layout import Layout, Line
from unshuffle.formats import pdf
from unshuffle.formats.printed import ocr

WORDS = "barge weir lantern mill she crossed waited under slowly the old rain gate and"


def saved(writer):
    written = io.BytesIO()
    writer.write(written)
    return written.getvalue()


def read(data, unit=None, heading=None):
    return pdf.read(Source("book.pdf", data), ReadOptions(unit, heading))


def prose(seed, lines=8):
    rng = random.Random(seed)
    return [" ".join(rng.choices(WORDS.split(), k=20))[:55].strip() for _ in range(lines)]


def contents(data):
    return [page.get_contents().get_data() for page in PdfReader(io.BytesIO(data)).pages]


def test_ligatures_and_line_end_hyphens_are_mended():
    (piece,) = read(saved(typeset([["The oﬃcer ﬁnally sur-", "rendered the ﬂag."]]))).pieces
    assert piece.text == "The officer finally surrendered the flag."


def test_a_hyphen_stays_where_the_document_spells_the_word_so():
    lines = ["Not to-morrow, but to-", "morrow week, an Anglo-", "Irish crew will sail."]
    (piece,) = read(saved(typeset([lines]))).pieces
    assert piece.text == "Not to-morrow, but to-morrow week, an Anglo-Irish crew will sail."


def test_pages_lose_their_furniture_and_keep_their_numbers():
    pages = [["THE SALT MARSH", "", *prose(n), "", f"{n:>28}"] for n in range(5, 9)]
    document = read(saved(typeset([*pages, []])))
    assert document.unit == "page"
    assert [p.text for p in document.pieces] == [*(" ".join(prose(n)) for n in range(5, 9)), ""]
    assert [p.printed_number.value for p in document.pieces[:4]] == [5, 6, 7, 8]
    assert "THE SALT MARSH" in document.set_aside[0].text


def test_paragraphs_and_sentences_run_on_over_a_page_break():
    first = ["  The barge left the weir at", "dawn. It was slow.", "  Nobody aboard knew the sur-"]
    second = ["face of the river very well.", "  It sank."]
    data = saved(typeset([[*first, "", "1"], [*second, "", "2"]]))
    assert [piece.text for piece in read(data, "paragraph").pieces] == [
        "The barge left the weir at dawn. It was slow.",
        "Nobody aboard knew the surface of the river very well.",
        "It sank.",
    ]
    sentences = read(data, "sentence")
    assert [piece.text for piece in sentences.pieces][1] == "It was slow."
    with pytest.raises(UnshuffleError, match=r"\.txt"):
        sentences.render([3, 2, 1, 0])


@pytest.mark.parametrize("word, heading", [("Chapter", None), ("Log", re.compile(r"Log \d"))])
def test_chapters_that_start_pages_move_whole_and_front_matter_stays(word, heading):
    pages = [["Salt Marsh"]]
    for n in (1, 2, 3):
        pages += [[f"{word} {n}", "", *prose(n)], prose(-10 * n)]
    data = saved(typeset(pages))
    document = read(data, "chapter", heading)
    assert [piece.title for piece in document.pieces] == [f"{word} {n}" for n in (1, 2, 3)]
    original = contents(data)
    assert contents(document.render([2, 0, 1])) == [original[i] for i in (0, 5, 6, 1, 2, 3, 4)]


def test_bookmarks_say_where_chapters_begin():
    names = ["Ebb", "Flood", "Slack"]
    pages = [["Salt Marsh"]]
    for n, name in enumerate(names):
        opening = [name, ""] * (name != "Flood")  # its heading is a picture
        pages += [[*opening, "  The" + prose(n)[0], *prose(n), "It ended."], [*prose(n + 5), "So."]]
    writer = typeset(pages)
    for n, name in enumerate(names):
        writer.add_outline_item(title=name, page_number=2 * n + 1)
    document = read(saved(writer), "chapter")
    assert [piece.title for piece in document.pieces] == names
    again = read(document.render([2, 0, 1]), "chapter")
    assert [piece.title for piece in again.pieces] == ["Slack", "Ebb", "Flood"]


def test_chapters_that_share_a_page_cannot_be_written_as_pdf():
    page = ["Chapter 1", "", *prose(1), "", "Chapter 2", "", *prose(2)]
    with pytest.raises(UnshuffleError, match=r"new page.*\.txt"):
        read(saved(typeset([page])), "chapter").render([1, 0])


def test_a_shuffle_undone_gives_back_the_pages_with_their_bookmarks_and_links():
    writer = typeset([prose(n) for n in range(6)])
    writer.add_outline_item(title="The weir", page_number=4)
    writer.add_annotation(0, Link(rect=(0, 0, 9, 9), target_page_index=2))
    writer.pages[0]["/Annots"][0].get_object()["/Dest"][0] = writer.pages[2].indirect_reference
    writer.add_metadata({"/Title": "Salt Marsh"})
    data, shuffle = saved(writer), [4, 2, 5, 0, 3, 1]

    shuffled = read(data).render(shuffle)
    reader = PdfReader(io.BytesIO(shuffled))
    assert contents(shuffled) == [contents(data)[page] for page in shuffle]
    assert reader.get_destination_page_number(reader.outline[0]) == 0
    assert (
        reader.pages[3]["/Annots"][0].get_object()["/Dest"][0] == reader.pages[1].indirect_reference
    )
    assert reader.metadata.title == "Salt Marsh"
    assert contents(read(shuffled).render([shuffle.index(n) for n in range(6)])) == contents(data)


def test_a_truncated_file_is_refused():
    data = saved(typeset([prose(0), prose(1)]))
    with pytest.raises(UnshuffleError, match="cut short"):
        read(data[: len(data) * 9 // 10])


def test_a_file_that_needs_a_password_is_refused():
    writer = typeset([prose(0)])
    writer.encrypt("heron", algorithm="RC4-128")
    with pytest.raises(UnshuffleError, match="encrypted"):
        read(saved(writer))


def test_a_file_locked_against_changes_is_read_but_not_rewritten():
    writer = typeset([prose(0), prose(1)])
    writer.encrypt("", "heron", algorithm="RC4-128")
    document = read(saved(writer))
    assert document.pieces[1].text == " ".join(prose(1))
    with pytest.raises(UnshuffleError, match="encrypted against changes"):
        document.render([1, 0])


def with_picture(text_pages):
    picture = io.BytesIO()
    Image.new("L", (30, 40), 128).save(picture, "PDF")
    writer = typeset([prose(n) for n in range(text_pages)])
    writer.append(picture)
    return saved(writer)


def test_only_pages_without_text_go_through_ocr(monkeypatch):
    def recognise(name, drawings, language):
        lines = [Line(f"A picture in mode {draw().mode}.", 0, 9, 9, 1) for draw in drawings]
        return [ocr.Reading(Layout(9, 9, (line,))) for line in lines]

    monkeypatch.setattr(ocr, "recognise", recognise)
    texts = [piece.text for piece in read(with_picture(1)).pieces]
    assert texts == [" ".join(prose(0)), "A picture in mode L."]


def test_without_tesseract_a_scan_is_refused_and_an_illustration_is_not(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UnshuffleError, match="apt-get install tesseract-ocr"):
        read(with_picture(0))
    with pytest.warns(UnshuffleWarning, match="were not read"):
        assert len(read(with_picture(2)).pieces) == 3


def test_damaged_files_give_a_document_or_a_clear_error(monkeypatch):
    monkeypatch.setattr(
        ocr, "recognise", lambda _, pages, __: [ocr.Reading(Layout(9, 9))] * len(pages)
    )
    data = saved(typeset([[f"Chapter {n}", "", *prose(n, 4), "", str(n)] for n in (1, 2, 3)]))
    rng, written = random.Random(0), 0
    for _ in range(120):
        damaged = bytearray(data)
        for _ in range(rng.randint(1, 6)):
            damaged[rng.randrange(len(damaged))] = rng.choice(b"0199 -/<>[]()\x00\x02\x85\xff")
        with contextlib.suppress(UnshuffleError):
            document = read(bytes(damaged), rng.choice(["page", "page", "chapter", "paragraph"]))
            assert document.render(range(len(document.pieces))[::-1]).startswith(b"%PDF")
            written += 1
    assert 0 < written < 120


def test_the_sample_novel(shared):
    folder = shared / "data" / "samples"
    expected = json.loads((folder / "expected.json").read_text())["pride-and-prejudice.pdf"]
    data = (folder / "pride-and-prejudice.pdf").read_bytes()
    chapters = read(data, "chapter").pieces
    assert len(chapters) == expected["chapters"]
    assert chapters[0].text.startswith(expected["begins"])
    assert chapters[-1].text.endswith(expected["ends"])
    numbers = [piece.printed_number.value for piece in read(data).pieces]
    assert numbers == list(range(1, expected["pages"] + 1))


@pytest.mark.parametrize("is_compressed", [True, False])
@pytest.mark.parametrize("is_encrypted", [True, False])
@pytest.mark.parametrize("junk", [b"\xff", b"\0", b"x", b"(\x93k"])
def test_a_page_that_lost_its_text_is_named(is_compressed, is_encrypted, junk, monkeypatch):
    # The key decides what the junk is decrypted to.
    monkeypatch.setattr("secrets.token_bytes", random.Random(0).randbytes)
    writer = typeset(
        [["(A bracket, (and another), and a lone one: \\(.)", *prose(n, 30)] for n in range(3)]
    )
    for page in writer.pages if is_compressed else ():
        page.compress_content_streams()
    if is_encrypted:
        writer.encrypt("", "heron", algorithm="RC4-128")
    data = saved(writer)
    at = [found.end() for found in re.finditer(rb"\nstream\n", data)][1] + 100
    with pytest.warns(UnshuffleWarning, match="text may be missing from page 2\\. "):
        read(data[:at] + (300 * junk)[:300] + data[at + 300 :])
    with warnings.catch_warnings(action="error"):
        read(data)


def test_pypdfs_own_complaints_are_not_printed(tmp_path):
    data = re.sub(rb"startxref\n\d+", b"startxref\n7", saved(typeset([prose(1), prose(2)])))
    (tmp_path / "in.pdf").write_bytes(data)
    command = [sys.executable, "-m", "unshuffle", "shuffle", "in.pdf", "-o", "out.pdf"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.stderr.splitlines() == ["Wrote 2 pages to out.pdf, and the key to out.pdf.key.json"]
