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


def test_volumes_are_for_training_and_give_way_to_the_whole_work(add):
    files = {f"heap/{n}.txt": numbered(n) for n in (2, 3, 5)} | {"heap/4.txt": numbered(4, 5)}
    volume = {"Title": "A Tale, Vol. 2 (of 3)"}
    listings = [
        listing(2, **volume),
        listing(3, "test", **volume),
        listing(4, **volume),
        listing(5),
    ]
    assert add(files, listings) == [2, 5]
    assert {row["id"]: row["kind"] for row in read_split(MORE, "train")} == {
        2: "volume",
        5: "novel",
    }
    assert dropped(MORE) == {"part": 1, "duplicate": 1}


@pytest.mark.parametrize(("first", "second"), [(2, 3), (3, 2)])
def test_a_folder_added_later_displaces_no_book(add, monkeypatch, first, second):
    monkeypatch.setitem(more._MOST_BY_AN_AUTHOR, "train", 1)
    files = {"heap/a/x.txt": numbered(first), "heap/b/x.txt.utf-8": numbered(second)}
    assert add(files, map(listing, [2, 3])) == [first]
    assert dropped(MORE) == {"enough": 1}


def test_a_copy_of_a_held_out_book_is_not_trained_on(add):
    files = {"heap/a/2.txt": numbered(2, 3), "heap/b/3.txt": numbered(3), "heap/4.txt": numbered(4)}
    assert add(files, [listing(2), listing(3, "test"), listing(4)]) == [4]
    assert [row["id"] for row in read_split(MORE, "test")] == [3]


def test_a_book_under_copyright_is_not_trained_on(add):
    notice = "** This is a COPYRIGHTED Project Gutenberg eBook, Details Below **\n\n"
    files = {"heap/2.txt": notice + numbered(2), "heap/3.txt": numbered(3)}
    assert add(files, map(listing, [2, 3])) == [3]


def test_a_book_whose_chapters_miss_much_of_its_file_is_miscut(add):
    files = {"heap/2.txt": numbered(2) + "More terms.\n" * 1000, "heap/3.txt": numbered(3)}
    assert add(files, map(listing, [2, 3])) == [3]
    assert dropped(MORE) == {"miscut": 1}


def test_eltec_gives_new_novels_by_training_authors_under_gutenbergs_names(add):
    def marked(seed):
        chapters = book(seed).partition("*** END")[0].split("CHAPTER")[1:]
        parts = "".join(f"<div type='chapter'><p>{text}</p></div>" for text in chapters)
        return f"<TEI><text><body>{parts}</body></text></TEI>"

    yonge = "Yonge, Charlotte Mary"
    authors = {"new": yonge, "copy": yonge, "broken": yonge, "held": author_in("test")}
    texts = {"new": marked(2), "copy": marked(1), "broken": "<TEI>", "held": marked(3)}
    files = {f"heap/eng/level1/{name}.xml": text for name, text in texts.items()}
    table = [("filename", "author-name"), *authors.items()]
    files["heap/eng/ELTeC-eng_metadata.tsv"] = "\n".join(map("\t".join, table))
    assert add(files, []) == ["new"]
    assert next(iter(read_split(MORE, "train")))["author"] == "Yonge, Charlotte M. (Charlotte Mary)"
    assert dropped(MORE) == {"held_out": 1, "damaged": 1, "duplicate": 1}


def chapters_about(names, lengths=(200, 200, 300)):
    return [f"and so {name} went on. " * n for name, n in zip(names, lengths, strict=True)]


def test_wrong_cuts_and_unrelated_stories_are_told_from_a_novel():
    assert flaws.flaw_of(chapters_about(["Orla"] * 3)) is None
    assert flaws.flaw_of(chapters_about(["Orla"] * 3, [200, 200, 3000])) == flaws.MISCUT
    assert flaws.flaw_of(chapters_about(["Orla"] * 3, [20, 20, 30])) == flaws.MISCUT
    assert flaws.flaw_of(chapters_about(["Orla", "Bram", "Cleo"])) == flaws.STORIES


def test_stories_that_share_only_a_hero_are_flawed_for_training_alone():
    cases = ["Orla and Bram and Cleo", "Orla and Dirk and Enid", "Orla and Finn and Gail"]
    assert flaws.flaw_of(chapters_about(cases)) == flaws.STORIES
    assert flaws.flaw_of(chapters_about(cases), for_training=False) is None
