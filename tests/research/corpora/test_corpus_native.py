import gzip
import json

from unshuffle.cli.main import main
from unshuffle.evaluate.rows import read_rows
from unshuffle.research.corpora.native.sources import SOURCES


def write(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding=encoding)


def built(tmp_path):
    assert main(["corpus", "native", str(tmp_path / "copies"), "-o", str(tmp_path / "data")]) == 0
    folder = tmp_path / "data/native"
    return {path.name.split(".")[0]: list(read_rows(path)) for path in folder.glob("*.xz")}


def test_a_novel_is_split_by_its_author_as_gutenberg_spells_the_name(tmp_path):
    eltec, authors = tmp_path / "copies/ELTeC-fra", ["Féval, Paul Henri Corentin [père]", "NA"]
    table = "".join(f"F{number}\t{name}\n" for number, name in enumerate(authors))
    write(eltec / "ELTeC-fra_metadata.tsv", f"filename\tauthor-name\n{table}")
    texts = [f"{word} " * 2100 + "fin." for word in ("un", "deux", "trois", "quatre", "cinq")]
    chapters = "".join(
        f"<div type='chapter'><head>I</head><p>{text}<note>Non.</note></p></div>" for text in texts
    )
    for number in range(2):
        write(eltec / f"level1/F{number}.xml", f"<TEI xmlns='tei'><body>{chapters}</body></TEI>")
    (novel,) = built(tmp_path)["train-00"]
    assert (novel["author"], novel["language"], novel["chapters"]) == ("Féval, Paul", "fr", texts)


def test_a_japanese_novel_loses_its_headings_readings_and_colophon(tmp_path):
    walk = "は歩いた。" * 800
    chapters = "".join(
        f"［＃５字下げ］{n}［＃「{n}」は中見出し］\n\u3000{n}人の｜私《わたくし》{walk}\n\n"
        for n in "一二三四五"
    )
    for name, author in {"a": "小栗虫太郎", "b": "知らない人"}.items():
        path = tmp_path / f"copies/aozorabunko_text/cards/1/files/{name}/{name}.txt"
        write(path, f"題\n{author}\n\n{chapters}\n底本：本\n", "cp932")
    (novel,) = built(tmp_path)["train-00"]
    assert novel["chapters"] == [f"{n}人の私{walk}" for n in "一二三四五"]


def test_prose_that_shares_a_sentence_with_a_measuring_set_is_dropped_in_any_script(tmp_path):
    leak = "Смотритель маяка ещё раз пересчитал ступени, прежде чем началась буря."
    write(tmp_path / "data/languages/test.jsonl", json.dumps({"sentences": [leak]}))
    write(tmp_path / "copies/NEREL/NEREL-v1.1/train/1.txt", f"Шёл дождь. {leak}\n" * 5)
    write(tmp_path / "copies/NEREL/NEREL-v1.1/train/3.txt", "Шёл дождь, и было холодно.\n" * 15)
    rows = built(tmp_path)
    assert [row["reason"] for row in rows["dropped"]] == ["held out"]
    assert rows["train-00"][0]["kind"] == "news"


def test_japanese_news_keeps_spaces_only_between_latin_words(tmp_path):
    article = "標高 2 , 612 m の 山 。 New York で 8 . 1 度 。"
    (tmp_path / "news.tsv.gz").write_bytes(gzip.compress(f"id\tarticle\n1\t{article}\n".encode()))
    (news,) = (each for each in SOURCES if (each.language, each.kind) == ("ja", "news"))
    assert list(news.read(tmp_path / "news.tsv.gz")) == [
        ("1", ["標高2,612mの山。", "New Yorkで8.1度。"])
    ]
