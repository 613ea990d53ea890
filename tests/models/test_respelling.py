import random

import numpy as np
import pytest

from unshuffle.models.book import respelling
from unshuffle.models.book.glosses import Glossary, GlossedLexicon
from unshuffle.models.book.model import read_lexicon
from unshuffle.models.book.own_breaks import own_break_scores, own_phrase_scores
from unshuffle.models.book.words import LOWER, read_words
from unshuffle.models.loading import SHIPPED


def tokens(words):
    spelt = [words.spellings[key] for key in words.keys]
    cased = [s if case == LOWER else f"^{s}" for s, case in zip(spelt, words.cases, strict=True)]
    return [" ".join(cased[a:b]) for a, b in zip(words.bounds, words.bounds[1:], strict=False)]


@pytest.mark.parametrize(
    ("texts", "read"),
    [
        (["「雨だ」"], ['“ 雨 だ "']),
        (['他道:"走。"'], ['他 道 : “ 走 。 "']),
        (['il dit : " viens "'], ['il dit : “ viens "']),
        (["il dit :", '" viens'], ["il dit :", '" viens']),
    ],
)
def test_a_speech_opens_as_in_english_but_never_from_the_piece_before(texts, read):
    assert tokens(respelling.with_english_quotes(read_words(texts))) == read


def test_characters_join_into_known_words_and_into_names_that_the_text_repeats():
    texts = ["阿宝今天来。", "阿宝走。", "人叫阿宝。今", "天"]
    words, origins = respelling.with_characters_joined(read_words(texts), {"今天"})
    assert tokens(words) == ["阿宝 今天 来 。", "阿宝 走 。", "人 叫 阿宝 。 今", "天"]
    assert origins[:4].tolist() == [0, 2, 4, 5]


def test_the_cases_of_a_name_become_one_word_which_is_not_the_common_noun():
    words = read_words(["Wokulski szedł. Wokulski ma różę, i Róża zna Wokulskiego.", "Róży róża"])
    merged = respelling.with_forms_merged(
        words, 6, np.zeros(len(words.spellings), dtype=bool), 0.85
    )
    assert tokens(merged)[0].count("^wokulski ") == 3
    assert "szedł" in merged.spellings


def test_a_german_noun_is_a_name_only_if_the_text_uses_it_unusually_often():
    words = read_words(["Effi sah das Haus und ging . " * 4, "und ging " * 500])
    ranks = np.array([{"haus": 100}.get(spelling, 10_000) for spelling in words.spellings])
    assert tokens(respelling.with_names_told_by_use(words, ranks, 0.85))[0].startswith(
        "^effi sah das haus"
    )


def lexicon_of(glosses, **flags):
    glossary = Glossary(list(glosses), list(glosses.values()), **flags)
    return GlossedLexicon(glossary, [], read_lexicon(SHIPPED / "book-multilingual").settings)


def test_an_unknown_form_borrows_the_gloss_of_the_word_that_starts_most_like_it():
    glosses = {"asszony": 7, "asszonyok": 8, "ház": 9}
    inflected, plain = lexicon_of(glosses, stem_letters=6), lexicon_of(glosses)
    forms = ["asszonynak", "asszonyoknak", "házasság"]
    assert inflected.rows(forms).tolist() == [7, 8, inflected.unglossed]
    assert {*plain.rows(forms)} == {plain.unglossed}


@pytest.mark.parametrize(
    ("is_slight", "repeats", "commoner"),
    [(True, 10, "hó"), (True, 9000, "és"), (False, 9000, "hó")],
)
def test_a_long_text_ranks_its_own_words_if_the_lexicon_is_from_few_books(
    is_slight, repeats, commoner
):
    lexicon = lexicon_of({"hó": 1, "és": 2}, is_slight=is_slight)
    read = lexicon.read(read_words(["hó", "és és és " * repeats]))
    assert read.words.spellings[read.numbers.argmin()] == commoner


def test_a_stack_teaches_which_words_follow_which_without_its_order():
    draw, phrases = random.Random(0), ["az alma", "egy kutya", "nem ment", "ott volt"]
    middles = [" ".join(draw.choices(phrases, k=40)) for _ in range(3)]
    pages = [f"{middles[0]} az", f"alma {middles[1]} egy", f"kutya {middles[2]}"]
    scores = own_break_scores(read_words(pages))
    assert scores[0, 1] > 0 > scores[0, 2]
    assert scores[1, 2] > 0 > scores[1, 1]
    assert own_break_scores(read_words(pages[::-1])) == pytest.approx(scores[::-1, ::-1])


def test_a_word_that_a_break_cuts_is_known_from_the_other_pages():
    middle = "その図書館で辞書を見た。" * 5
    pages = [f"{middle}図書", f"館{middle}辞書", f"を{middle}", "雨"]
    scores = own_phrase_scores(read_words(pages))
    assert scores[0, 1] > scores[0, 2]  # both follow 書, so only the longer run tells
    assert scores[1, 2] > scores[1, 1]
    assert own_phrase_scores(read_words(pages[::-1])) == pytest.approx(scores[::-1, ::-1])
