import json
import re
import shutil
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from unshuffle.core.errors import UnshuffleError
from unshuffle.models.kim2022.aliases import merge_aliases
from unshuffle.models.kim2022.characters import stays_of, vote_shares
from unshuffle.models.kim2022.model import KimModel
from unshuffle.models.kim2022.people import Mention, NerFinder, every_name
from unshuffle.models.kim2022.signals import Signals, random_scores
from unshuffle.models.kim2022.text_windows import TextWindows
from unshuffle.models.kim2022.topic import topic_overlap
from unshuffle.models.kim2022.windows import Lengths, Windows

# Stand-in networks, with the answers that the code of that format gave. Never regenerate them.
OLDER = Path(__file__).with_name("kim2022-format1")
CHAPTERS = [
    "At Bath, Mr. Hale met Ann Rowe. The rain fell, and Ann ran to Hale.",
    "Hope came back to Bath with Mrs. Hale and Miss Ann Rowe; hope, and hope again.",
]


@pytest.fixture
def tokenizer():
    words = [
        "?",
        "Hale",
        "Ann",
        "[",
        "]",
        *sorted(set(re.findall(r"\w+|\S", " ".join(CHAPTERS))) - {"Hale", "Ann"}),
    ]
    own = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, unk_token="?"))
    own.pre_tokenizer = pre_tokenizers.Whitespace()
    own.post_processor = processors.BertProcessing(("]", 4), ("[", 3))
    own.add_special_tokens(["<main>", "<other>"])
    return own


@pytest.fixture
def mentions(tokenizer):
    def tags_hale_and_ann(batch):
        return [np.eye(2)[np.isin(batch[0], [1, 2]) * 1]]

    return NerFinder(tokenizer, tags_hale_and_ann, [1], words=10, passages=3, reach=20)(CHAPTERS)


@pytest.mark.parametrize(
    "first", ["walk happy park bench", "She walked, happy, to the parks' benches"]
)
def test_the_papers_example_of_overlap(first):
    pytest.importorskip("simplemma", reason="needs the `train` extra")
    assert topic_overlap([first, "walk happy park ball play"]).tolist() == [[0, 0.75], [0.75, 0]]


def test_the_papers_example_of_three_votes_against_one():
    mentions = [
        Mention(chapter, n, n + 1, who) for chapter in (0, 1) for n, who in enumerate("ABCD")
    ]
    enters, exits = [0.8, 0.1, 0.1], [0.1, 0.1, 0.8]
    chances = np.array([enters] * 3 + [exits] * 4 + [enters])
    assert vote_shares(stays_of(mentions), chances, 2).tolist() == [[0, 0.75], [0.25, 0]]


def test_two_middle_chapters_get_no_vote_between_them():
    mentions = [Mention(chapter, 0, 1, "A") for chapter in range(4)]
    shares = vote_shares(stays_of(mentions), np.eye(3)[[1, 2, 0, 1]], 5)
    assert np.argwhere(shares).tolist() == [[0, 1], [2, 0], [2, 1], [2, 3], [3, 1]]


def test_split_votes_follow_the_chances_and_reach_middle_chapters():
    mentions = [Mention(chapter, 0, 1, "A") for chapter in range(3)]
    chances = np.array([[0.3, 0.7, 0.0], [0.1, 0.8, 0.1], [0.0, 0.7, 0.3]])
    shares = vote_shares(stays_of(mentions), chances, 3, splits_votes=True)
    assert shares == pytest.approx(np.array([[0, 0.8, 1], [0.2, 0, 0.8], [0, 0.2, 0]]))


def test_the_ner_model_decides_who_is_a_person(mentions):
    assert [(CHAPTERS[m.chapter][m.start : m.end], m.person) for m in mentions] == [
        ("Mr. Hale", "Mr Hale"),
        ("Ann Rowe", "Ann Rowe"),
        ("Ann", "Ann Rowe"),
        ("Hale", "Mr Hale"),
        ("Mrs. Hale", "Mrs Hale"),
        ("Miss Ann Rowe", "Ann Rowe"),
    ]


@pytest.mark.parametrize(
    "people",
    [
        [["Mr. Sherlock Holmes", "Sherlock Holmes", "Sherlock", "Holmes", "Mr. Holmes"]],
        [["Elizabeth Bennet", "Elizabeth"], ["Mr. Bennet", "Bennet"], ["Mrs. Bennet"]],
        [["John Gray", "John"], ["Mrs. John Gray", "Mrs. Gray"]],
        [["Sir William Lucas", "Sir William"], ["Lady Lucas"]],
    ],
)
def test_aliases_merge_and_relatives_stay_apart(people):
    meant = merge_aliases(Counter(name for names in people for name in names))
    assert [len({meant[name] for name in names}) for names in people] == [1] * len(people)
    assert len(set(meant.values())) == len(people)


def test_without_a_tagger_places_count_as_people(mentions):
    assert {m.person for m in every_name(CHAPTERS)} == {m.person for m in mentions} | {"Bath"}


@pytest.mark.parametrize(
    ("length", "index", "before", "after"),
    [
        (100, 2, "At Bath, <other> met <main>. The rain fell, and", "<main> ran to <other>."),
        (4, 1, "<other> met", "<main>. The"),
        (8, 5, "Bath with <other> and", "<main>; hope, and"),
    ],
)
def test_a_window_hides_every_name_and_stops_at_its_chapter(
    tokenizer, mentions, length, index, before, after
):
    window = (
        Windows(tokenizer, Lengths(length)).of(CHAPTERS, mentions).window("character", index, 0)
    )
    assert window.before.tolist() == tokenizer.encode(before, add_special_tokens=False).ids
    assert window.after.tolist() == tokenizer.encode(after, add_special_tokens=False).ids
    older = TextWindows(tokenizer, Lengths(length)).of(CHAPTERS, mentions)
    assert older.window("character", index, 0) == f"{before} {after}"


def test_a_batch_is_what_the_tokenizer_would_make_and_marks_the_focus(tokenizer):
    windows = Windows(tokenizer, Lengths(edge=3, boundary=2))
    book = windows.of(CHAPTERS, [])
    pair = tokenizer.encode("Hale.", "Hope came")
    packed = windows.pack([book.window("boundary", 0, 1)])[:, 0]
    assert packed.tolist() == [pair.ids, pair.type_ids, pair.attention_mask]
    ids, segments, _ = windows.pack([book.window("first", 0, 0), book.window("last", 0, 0)])
    assert ids.tolist() == [tokenizer.encode(text).ids for text in ("At Bath,", "to Hale.")]
    assert segments.tolist() == [[0, 1, 1, 1, 1], [0, 0, 0, 0, 1]]


def test_the_mix_weighs_z_scores_whatever_the_scale_of_its_parts():
    draw = np.random.default_rng(0).random
    parts = SimpleNamespace(first=draw(7), last=draw(7), boundary=draw((7, 7)), topic=draw((7, 7)))
    votes = draw((7, 7))
    small, large = (Signals(np.zeros((0, 3)), n * votes, **vars(parts)) for n in (1, 50))
    assert large.mix(0.25).before == pytest.approx(small.mix(0.25).before)
    assert [random_scores(small.mix(c)).std() for c in (0, 1)] == pytest.approx([1, 1])
    assert small.mix(0.25).next == pytest.approx(0.75 * small.mix(0).next)


def test_a_folder_of_format_1_gives_the_answers_that_it_gave():
    pytest.importorskip("simplemma", reason="needs the `train` extra")
    stored = json.loads(OLDER.with_suffix(".json").read_text())
    evidence = KimModel(OLDER, 1).evidence(stored["chapters"], "chapter")
    for name, weights in stored["evidence"].items():
        assert getattr(evidence, name) == pytest.approx(np.array(weights), abs=1e-4)


def test_windows_of_a_later_format_are_refused(tmp_path):
    folder = shutil.copytree(OLDER, tmp_path / "later")
    (folder / "windows.json").write_text('{"format": 3}')
    with pytest.raises(UnshuffleError, match="needs a newer unshuffle"):
        KimModel(folder, 1)
