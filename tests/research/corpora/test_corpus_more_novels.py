from pathlib import Path

import pytest
from made_corpora import author_in, book, catalogue, dropped, listing

from unshuffle.evaluate.rows import read_split
from unshuffle.research.corpora.gutenberg import flaws, more

MORE = Path("data/more-novels")


@pytest.fixture
def add(corpus, monkeypatch):
    """Builds `novels` of book 1, and then `more-novels` of the given files and listings."""
    monkeypatch.setattr(more, "_FEWEST_BYTES", 0)
    monkeypatch.setattr(flaws, "_SHORTEST_USUAL", 0)

    def run(files, listings):
        Path("pg_catalog.csv").write_bytes(catalogue([listing(1), *listings]))
        for name, text in {"first/1.txt": book(1), **files}.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, "utf-8")
        corpus("gutenberg", "first", "--catalogue", "pg_catalog.csv")
        corpus("more-novels", "heap", "--catalogue", "pg_catalog.csv")
        return sorted(row["id"] for row in read_split(MORE, "train"))

    return run


def numbered(number, seed=None):
    return f"Release Date: May 1, 2004 [EBook #{number}]\n\n{book(seed or number)}"


def test_a_file_is_known_by_its_header_or_by_its_author_and_title(add):
    surname = author_in("train").partition(",")[0]
    files = {
        "heap/a/any name.txt": numbered(2),
        f"heap/Ann {surname}___Tale 3.txt": book(3),
        "heap/Some Stranger___Tale 4.txt": book(4),
    }
    assert add(files, map(listing, [2, 3, 4])) == [2, 3]


def test_copies_parts_collections_and_reserved_authors_stay_out(add):
    files = {f"heap/{n}.txt": numbered(n) for n in range(1, 6)} | {"heap/6.txt": numbered(6, 1)}
    listings = [
        listing(2),
        listing(3, Title="A Tale, Part 2."),
        listing(4, Subjects="Short stories"),
        listing(5, None),
        listing(6),
    ]
    assert add(files, listings) == [2]
    assert dropped(MORE) == {"part": 1, "stories": 1, "duplicate": 1}


def test_lives_are_only_for_training(add):
    life = {"Subjects": "Sailors", "Bookshelves": "Category: Biographies"}
    files = {f"heap/{n}.txt": numbered(n) for n in (2, 3)}
    assert add(files, [listing(2, **life), listing(3, "test", **life)]) == [2]
    assert not list(MORE.glob("test*"))


def test_there_must_be_novels_to_add_to(corpus):
    Path("pg_catalog.csv").write_bytes(catalogue([listing(1)]))
    printed = corpus("more-novels", ".", "--catalogue", "pg_catalog.csv", status=2)
    assert "corpus gutenberg" in printed.err


def test_wrong_cuts_and_unrelated_stories_are_told_from_a_novel():
    def flaw(names, lengths, spare=0):
        chapters = [f"and so {name} went on. " * n for name, n in zip(names, lengths, strict=True)]
        return flaws.flaw_of(chapters, sum(map(len, chapters)) + spare)

    assert flaw(["Orla", "Orla", "Orla"], [200, 200, 300]) is None
    assert flaw(["Orla", "Orla", "Orla"], [200, 200, 3000]) == flaws.MISCUT
    assert flaw(["Orla", "Orla", "Orla"], [200, 200, 300], spare=20_000) == flaws.MISCUT
    assert flaw(["Orla", "Bram", "Cleo"], [200, 200, 300]) == flaws.STORIES
