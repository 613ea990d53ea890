import random
import subprocess
import sys

import numpy as np
import pytest

import unshuffle
from unshuffle.core.units import MODEL_UNITS
from unshuffle.evaluate.metrics import score
from unshuffle.models.book.model import read_lexicon
from unshuffle.models.cleaning import clean
from unshuffle.models.loading import SHIPPED, load_model
from unshuffle.reasons.vocabulary import Vocabulary

STORIES = {
    "de": [
        "Die Malerin Greta Lind wurde 1871 in einem Dorf bei Bremen geboren.",
        "Mit zwanzig Jahren zog Lind nach Paris, wo sie eine kleine Schule gründete.",
        "Die Schule musste 1914 schließen.",
        "Danach kehrte sie in ihr Dorf zurück, wo sie 1940 starb.",
    ],
    "fr": [
        "La peintre Greta Lind est née en 1871 dans un village près de Brême.",
        "À vingt ans, Lind s'installe à Paris, où elle fonde une petite école.",
        "L'école doit fermer en 1914.",
        "Elle rentre ensuite dans son village, où elle meurt en 1940.",
    ],
    "ru": [
        "Художница Грета Линд родилась в 1871 году в деревне под Бременом.",
        "В двадцать лет Линд переехала в Париж, где открыла небольшую школу.",
        "В 1914 году школу пришлось закрыть.",
        "После этого она вернулась в свою деревню, где и умерла в 1940 году.",
    ],
    "zh": [
        "画家林德于1871年出生在不来梅附近的一个村庄。",
        "二十岁时，林德搬到巴黎，在那里创办了一所小学校。",
        "这所学校在1914年被迫关闭。",
        "此后林德回到家乡，并于1940年在那里去世。",
    ],
}
HUNGARIAN = ["Egész nap esett az eső, és otthon ültünk.", "Estére végre kisütött a nap."]


@pytest.mark.parametrize("code", STORIES)
def test_a_short_life_is_put_nearly_right_with_no_flag_and_no_warning(code):
    result = unshuffle.order(random.Random(1).sample(STORIES[code], 4))
    assert (result.language, result.model, list(result.notes)) == (code, "multilingual", [])
    assert score(result.texts, STORIES[code])["tau"] > 0.6


@pytest.mark.parametrize("unit", MODEL_UNITS)
def test_a_language_that_was_never_learnt_is_ordered_with_a_warning(unit):
    with pytest.warns(unshuffle.UnshuffleWarning, match="nor like another language"):
        assert sorted(unshuffle.order(HUNGARIAN, unit).texts) == sorted(HUNGARIAN)


def test_an_english_model_that_is_named_warns_of_other_text():
    with pytest.warns(unshuffle.UnshuffleWarning, match="knows only English"):
        unshuffle.order(STORIES["de"], model=SHIPPED / "minilm")


@pytest.mark.parametrize("code", [*STORIES, "hu"])
@pytest.mark.parametrize("unit", ["page", "chapter"])
def test_the_shared_model_cannot_see_input_position(unit, code):
    texts = [clean(f"-- {text} {text} :") for text in STORIES.get(code, STORIES["fr"])]
    model, mix = load_model(unit, language=code), [2, 0, 3, 1]
    expected = model.evidence(texts, unit).take(mix)
    found = model.evidence([texts[index] for index in mix], unit)
    assert np.abs(expected.next).max() > 0.1
    for term in ("before", "next", "first", "last"):
        assert getattr(found, term) == pytest.approx(getattr(expected, term), abs=0.05)


def test_one_language_does_not_disturb_the_model_of_another():
    german, french = (load_model("page", language=code) for code in ("de", "fr"))
    assert "und" in german.lexicon.known[:20]
    assert "et" in french.lexicon.known[:20]
    assert german.readers is french.readers


def test_a_name_of_several_characters_is_quoted_whole():
    texts = [clean(text) for text in STORIES["zh"]]
    vocabulary = Vocabulary(texts, read_lexicon(SHIPPED / "book-multilingual", "zh"))
    key = vocabulary.words.key_of("林德")
    assert vocabulary.counts.is_name[key]
    assert [vocabulary.form(key, piece) for piece in (0, 1, 3)] == ["林德"] * 3


@pytest.mark.parametrize(
    ("texts", "folder"), [(STORIES["de"], "minilm-multilingual"), (["It is", "of the"], "minilm")]
)
def test_a_run_opens_only_the_graphs_that_it_uses(texts, folder):
    script = (
        "import pathlib, sys, unshuffle\n"
        "def heard(event, given):\n"
        "    if event == 'open' and str(given[0]).endswith('.onnx'):\n"
        "        print(pathlib.Path(given[0]).parent.name)\n"
        "sys.addaudithook(heard)\n"
        f"unshuffle.order({texts!a}, 'sentence', model='fast')"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == [folder]
