import json
import math
from itertools import permutations

import numpy as np
import pytest

import unshuffle
from unshuffle.cli.main import main
from unshuffle.models.folder import read_settings
from unshuffle.pipeline.score import score_texts
from unshuffle.review.coherence import SETTINGS_FOLDER, CoherenceSettings, order_features

STORY = [
    "Nadia wanted to learn to swim.",
    "She signed up for lessons at the town pool.",
    "At first she was afraid to put her face in the water.",
    "Her teacher helped her a little more each week.",
    "By the end of the summer she could swim a whole length.",
]
UNRELATED = [
    STORY[0],
    "The mechanic said that the brakes were worn.",
    "Tom burnt the pancakes again.",
    "Their flight to Lisbon was delayed by fog.",
    "Finally the jury reached a verdict.",
]


def test_a_story_is_coherent_and_its_shuffle_and_strangers_are_not():
    assert unshuffle.coherence(STORY) > 0.7
    assert unshuffle.coherence([STORY[n] for n in (3, 0, 4, 2, 1)]) < 0.2
    # These open and close as a story does, so only their subjects give them away.
    assert unshuffle.coherence(UNRELATED) < unshuffle.coherence(STORY) - 0.25


def test_labels_spacing_and_empty_pieces_change_nothing():
    typed = [f"{n}.  {text}\n" for n, text in zip("31524", STORY, strict=True)]
    assert unshuffle.coherence([*typed, ""], "sentence") == unshuffle.coherence(STORY, "sentence")


@pytest.mark.parametrize("texts", [[], ["Alone."], ["Alone.", " "]])
def test_fewer_than_two_pieces_cannot_be_out_of_order(texts):
    assert unshuffle.coherence(texts) == 1


def test_the_gains_of_all_orders_are_chances_against_a_random_one(toy_model):
    toy_model.strength = 0.5
    scored = (score_texts(list(order), "sentence") for order in permutations(["A.", "B.", "C."]))
    assert np.mean([math.exp(order_features(each)[0, 0]) for each in scored]) == pytest.approx(1)


def test_a_long_text_loses_only_in_the_stretch_that_is_disturbed(toy_model):
    texts = [f"{letter}x." for letter in "ABCDEFGHIJKLMNOPQRSTUV"]
    whole = order_features(score_texts(texts, "sentence"))[:, 0]
    texts[9], texts[12] = texts[12], texts[9]
    disturbed = order_features(score_texts(texts, "sentence"))[:, 0]
    assert disturbed[[0, 2]] == pytest.approx(whole[[0, 2]])
    assert disturbed[1] < 0 < whole[1]


def test_the_command_gives_the_same_figure_only_when_asked(tmp_path, capsys):
    path = tmp_path / "story.txt"
    path.write_text(" ".join(STORY))
    figure = unshuffle.coherence(STORY)
    for flags in (["--json"], ["--json", "--coherence"], ["--coherence"]):
        assert main(["check", str(path), *flags]) == 0
    plain, asked, *lines = capsys.readouterr().out.splitlines()
    assert "coherence" not in json.loads(plain)
    assert json.loads(asked)["coherence"] == figure
    assert lines[-1] == f"Coherence: {figure:.2f}"


def test_another_language_has_weights_of_its_own_where_some_were_fitted():
    settings = read_settings(SETTINGS_FOLDER, CoherenceSettings)
    assert settings.weights("sentence", "de") != settings.weights("sentence", "en")
    assert settings.weights("page", "de") == settings.weights("page", "en")
