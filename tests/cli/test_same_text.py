"""However a text was saved, the model is shown the same thing and gives the same order."""

import csv
import io
import json
import textwrap

import pytest

from unshuffle.cli.main import main

PARAGRAPHS = [
    "They waited under the awning; the lamps were lit along the quay. Then the ferry came.",
    "“The café is shut,” said Odile, who had walked from the station in the rain. Nobody moved.",
    "It was a small boat, and it smelled of tar and of the morning’s fish. They went aboard.",
    "At dawn the mate called out, “That’s the light!” Both of them ran to the rail to look.",
]
SHOWN = [text.translate(str.maketrans("“”’", '""\'')) for text in PARAGRAPHS]
PROSE = "\n\n".join(PARAGRAPHS) + "\n"
WRAPPED = "\n\n".join(textwrap.fill(text, 40) for text in PARAGRAPHS) + "\n"


def table(delimiter, *above):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([*above, *enumerate(PARAGRAPHS, 1)])
    return text.getvalue()


TEXT_FILES = {
    "bom.txt": PROSE.encode("utf-8-sig"),
    "utf-16.txt": PROSE.encode("utf-16"),
    "windows-1252.txt": PROSE.encode("cp1252"),
    "crlf.txt": PROSE.replace("\n", "\r\n").encode(),
    "wrapped.txt": WRAPPED.encode(),
    "wrapped-crlf-utf-16.txt": WRAPPED.replace("\n", "\r\n").encode("utf-16"),
    "straight-quotes.txt": "\n\n".join(SHOWN).encode(),
}
TABLES = {
    "commas.csv": table(",", ["no", "text"]).encode(),
    "semicolons.csv": table(";", ["no", "text"]).encode("cp1252"),
    "title-row.csv": table(",", ["The crossing"], ["no", "text"]).encode("utf-8-sig"),
    "title-row-semicolons.csv": table(";", ["The crossing", ""], ["no", "text"]).encode(),
}


@pytest.fixture
def ordered(toy_model, tmp_path, capsys):
    """What the model is shown for a file, and the order that comes out."""

    def ordered(name, data, *flags):
        (tmp_path / name).write_bytes(data)
        assert main(["order", str(tmp_path / name), "--json", *flags]) == 0
        return toy_model.shown.pop(), json.loads(capsys.readouterr().out)["order"]

    return ordered


@pytest.mark.parametrize("name", TEXT_FILES | TABLES)
def test_paragraphs(ordered, name):
    (shown, unit), order = expected = ordered("plain.txt", PROSE.encode())
    assert (sorted(shown), unit, order) == (sorted(SHOWN), "paragraph", [1, 3, 2, 0])
    assert ordered(name, (TEXT_FILES | TABLES)[name]) == expected


@pytest.mark.parametrize("name", TEXT_FILES)
def test_sentences(ordered, name):
    expected = ordered("plain.txt", PROSE.encode(), "--unit", "sentence")
    assert len(expected[1]) == 8
    assert ordered(name, TEXT_FILES[name], "--unit", "sentence") == expected
