import json
import os
import shutil
import subprocess
import sys
from itertools import islice
from pathlib import Path

import pytest

import unshuffle
from unshuffle.cli.main import main
from unshuffle.core.document import ReadOptions, Source
from unshuffle.evaluate.rows import read_rows
from unshuffle.formats.reading import read
from unshuffle.models.cleaning import clean
from unshuffle.text.chapters.headings import read_numbered
from unshuffle.text.languages import LANGUAGES
from unshuffle.text.languages.guessing import guess_language


@pytest.mark.parametrize(
    "texts",
    [
        ["Tom ran.", "Rain fell.", "Dogs barked.", "Night came.", "Everyone slept."],
        ["Preheat oven.", "Beat eggs.", "Add sauté onions.", "Serve hot."],
        ["Zoë met José in Los Angeles.", "Señor Núñez paid."],
        [
            r"Let $\pi_1(X) \le su(2)$ act on $\la \del f$.",
            "Then α ≤ β for étale maps of degree d.",
        ],
    ],
)
def test_english_raises_no_alarm(texts):
    assert guess_language(texts) == "en"


@pytest.mark.parametrize(
    "texts",
    [
        ["Sie machte den Ofen an.", "Das Wasser kochte.", "Dann goss sie den Tee ein."],
        ["Encendió la estufa.", "El agua hirvió.", "Luego sirvió el té."],
        ["Accese la stufa.", "Poi versò il tè nella tazza."],
        ["Ze stak de kachel aan.", "Het water kookte.", "Toen schonk ze een kop thee in."],
        ["Hän sytytti hellan.", "Vesi kiehui.", "Sitten hän kaatoi teetä."],
        ["Она затопила печь.", "Чайник закипел."],
        ["船已经开了。", "码头上没有人。"],
        ["Mvua ilinyesha usiku kucha, watoto wakalala mapema bila kula chakula cha jioni."] * 4,
    ],
)
def test_other_languages_are_noticed(texts):
    assert guess_language(texts) != "en"


def test_abstracts_raise_no_alarm(shared):
    rows = islice(read_rows(shared / "data/abstracts/validation.jsonl.xz"), 1000)
    assert [r["id"] for r in rows if guess_language([clean(r["abstract"])]) != "en"] == []


def test_a_language_is_named_by_its_code():
    assert guess_language(["Sie machte den Ofen an.", "Das Wasser kochte."]) == "de"


def test_no_file_has_a_misspelt_key():
    def keys(*codes):
        return {(table, key) for c in codes for table, held in LANGUAGES[c].items() for key in held}

    assert keys(*LANGUAGES) == keys("en", "zh", "de", "ja")


def test_a_language_is_added_by_one_file(tmp_path):
    package = Path(unshuffle.__file__).parent
    shutil.copytree(package, tmp_path / "unshuffle", ignore=shutil.ignore_patterns("shipped"))
    (tmp_path / "unshuffle/text/languages/eo.toml").write_text(
        """
        headings.chapter = "ĉapitro"
        numerals.ordinals = ["unua dua"]
        abbreviations.never_last = "ekz"
        """,
        encoding="utf-8",
    )
    program = """if True:
        from unshuffle.text.chapters.headings import read_numbered
        from unshuffle.text.sentences import split_sentences
        print(read_numbered("Ĉapitro dua").number, len(split_sentences("Urbo, ekz. Romo.", "eo")))
    """
    shown = [b"2", b"1"]
    path = {**os.environ, "PYTHONPATH": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", program], env=path).split() == shown


def cut(text, unit=None, language=None):
    options = ReadOptions(unit, language=language)
    return read([Source("a.txt", text.encode())], options).pieces


@pytest.mark.parametrize(
    "text",
    [
        "Die Schleuse wurde am 9. Oktober gesperrt.| Der Umbau kostete 2 Mio. Mark.|"
        " Das war zu viel.",
        "Sie wohnte im 19. Jahrhundert hier.| Es waren nur noch 12.| Dann kamen die anderen.",
        "La Sra. Ruiz llegó a EE. UU. en marzo.| ¿Quién la esperaba allí?| Nadie lo sabe.",
        "M. Roux ferma la grange.| Il pleuvait depuis le matin.| — Viens ! dit-il.",
        "Il dott. Neri tornò dagli USA.| Nessuno lo aspettava alla stazione.",
        "A Sra. Lima chegou ontem à noite.| Ninguém a esperava na estação.",
        "Kupił np. Trabanta za 3 tys. złotych.| Potem wrócił do domu.",
        "Он жил на ул. Мира до 1990 г. и потом уехал.| — Стой! — сказал он.",
        "船はもう出ましたか?|「はい。」と彼女は言った。|港には誰もいない。",
        "هل وصل القارب؟| لم يكن أحد في الميناء.",
        "नाव जा चुकी थी।| घाट पर कोई नहीं था।",
    ],
)
def test_the_language_that_is_found_cuts_the_sentences(text):
    pieces = cut(text.replace("|", ""), "sentence")
    assert [piece.text for piece in pieces] == [each.strip() for each in text.split("|")]


def test_a_named_language_overrules_the_one_that_is_found():
    text = "They all met there am 9. Oktober and then they went home."
    assert [len(cut(text, "sentence", language)) for language in (None, "de")] == [2, 1]


@pytest.mark.parametrize(
    "heading, number",
    [
        ("Einundzwanzigstes Kapitel", 21), ("Das siebzehnte Capitel: Der Sturm", 17),
        ("Chapitre quatre-vingt-dix-septième", 97), ("CHAPITRE VINGT ET UN", 21),
        ("CAPITULO UNDECIMO", 11), ("Capítulo treinta y dos", 32), ("Capítulo décimo terceiro", 13),
        ("Capitolo ventottesimo", 28), ("Rozdział dwudziesty pierwszy", 21),
        ("Глава тридцать четвертая", 34), ("Tizenkettedik fejezet", 12), ("الفصل الحادي عشر", 11),
        ("פרק יב", 12), ("अध्याय ३", 3), ("第两百零一章 归来", 201), ("第三回初见", 3),
        ("第１２話", 12), ("제3장", 3), ("Dernier chapitre", None), ("Fu\u0308nftes Kapitel", 5),
    ],
)  # fmt: skip
def test_chapter_numbers_are_read_in_any_language(heading, number):
    found = read_numbered(heading)
    assert (found.kind, found.number) == ("chapter", number)


@pytest.mark.parametrize(
    "line",
    ["Das erste Kapitel war lang.", "Une partie.", "第三章里说过这件事。", "Tom drug it home."],
)
def test_prose_about_a_chapter_is_no_heading(line):
    assert read_numbered(line) is None


@pytest.mark.parametrize(
    "headings",
    [
        ["第一百九十九章", "第两百章", "第两百零一章"],
        ["第１話", "第２話", "第３話"],
        ["제1장", "제2장", "제3장"],
        ["一", "二", "三"],
    ],
)
def test_east_asian_headings_give_chapters(headings):
    text = "".join(f"{heading}\n\n{'船已经开了，码头上没有人。' * 9}\n\n" for heading in headings)
    assert [piece.title for piece in cut(text)] == headings
    assert [piece.title for piece in cut(text.replace("\n\n", "\n"))] == headings


def test_a_preface_is_known_in_the_language_of_the_book():
    body = "Der Alte kam nach dem Regen nach Hause und fand das Boot nicht mehr. " * 5
    text = "".join(
        f"{head}\n\n{body}\n\n\n" for head in ("Vorwort", "Eins", "Zwei", "Drei", "Anhang")
    )
    assert [piece.title for piece in cut(text)] == ["Eins", "Zwei", "Drei"]


def test_text_without_spaces_is_cut_into_pages_by_characters():
    chapter = "船已经开了，码头上没有一个人。" * 400
    pages = [piece.text for piece in cut(chapter, "page")]
    assert (len(pages), "".join(pages)) == (12, chapter)
    assert all(page[0].isalpha() for page in pages)


GERMAN = ["Sie machte den Ofen an.", "Das Wasser kochte.", "Dann goss sie den Tee ein."]


@pytest.mark.filterwarnings("ignore::unshuffle.UnshuffleWarning")
def test_the_result_has_the_language_that_was_found_or_named(tmp_path, capsys, toy_model):
    assert unshuffle.order(GERMAN).language == "de"
    assert unshuffle.order(GERMAN, language="nld").language == "nl"
    (path := tmp_path / "a.txt").write_text("\n".join(GERMAN))
    assert unshuffle.order(unshuffle.split(path, language="sv")).language == "sv"
    main(["order", str(path), "--json", "--report", str(tmp_path / "a.html")])
    printed = capsys.readouterr()
    assert json.loads(printed.out)["language"] == "de"
    assert "Language: German." in printed.err
    assert "German" in (tmp_path / "a.html").read_text("utf-8")
    with pytest.raises(unshuffle.UnshuffleError, match="not a known language"):
        unshuffle.order(GERMAN, language="elvish")


def test_a_language_without_a_model_is_warned_of_and_still_follows_its_counters():
    days = [f"2021-03-0{n}: het regende de hele dag, en wij bleven thuis." for n in (3, 1, 4, 2)]
    with pytest.warns(unshuffle.UnshuffleWarning, match="nor like another language"):
        assert unshuffle.order(days, model="fast").order == [1, 3, 0, 2]


@pytest.mark.filterwarnings("ignore::unshuffle.UnshuffleWarning")
def test_the_report_sets_text_from_right_to_left(tmp_path, toy_model):
    (path := tmp_path / "a.txt").write_text(
        "BBC قالت إن القارب وصل.\nلم يكن أحد في الميناء.", "utf-8"
    )
    main(["order", str(path), "--report", str(tmp_path / "a.html")])
    assert 'lang="ar" dir="rtl">BBC' in (tmp_path / "a.html").read_text("utf-8")
