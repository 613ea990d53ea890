import json

import pytest
from markup_books import check_epub, load, round_trip

BOOKS = [
    "alice-in-wonderland.epub",
    "call-of-the-wild.htm",
    "love-among-the-chickens.epub",
    "persuasion.md",
    "sherlock-holmes.epub",
    "treasure-island.htm",
    "war-of-the-worlds.epub",
    "wizard-of-oz.htm",
]


@pytest.mark.parametrize("name", BOOKS)
def test_a_real_book_gives_its_chapters_and_survives_a_shuffle(shared, name):
    folder = shared / "data" / "samples"
    expected = json.loads((folder / "expected.json").read_text("utf-8"))[name]
    data = (folder / name).read_bytes()
    pieces = load(name, data).pieces
    assert len(pieces) == expected["chapters"]
    assert expected["begins"] in " ".join(pieces[0].text.split())[: len(expected["begins"]) + 6]
    assert expected["ends"] in " ".join(pieces[-1].text.split())[-len(expected["ends"]) - 6 :]
    shuffled, restored = round_trip(name, data, "chapter")
    if name.endswith(".epub"):
        check_epub(shuffled)
        check_epub(restored)
    else:
        assert restored.split() == data.split()
