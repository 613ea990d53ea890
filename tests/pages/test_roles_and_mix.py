"""Roles, and the shipped mix on pages whose model says nothing."""

import random
from dataclasses import replace

import numpy as np
import pytest

import unshuffle
from unshuffle.core.errors import UnshuffleError
from unshuffle.core.evidence import Evidence
from unshuffle.core.layout import Layout, Line
from unshuffle.core.pieces import Piece, PrintedNumber
from unshuffle.pages.counters import read_counters
from unshuffle.pages.mix import mixed, network, shipped_mix
from unshuffle.pages.roles import find_roles, see_pages


class Silent:
    def evidence(self, texts, unit):
        return Evidence.blank(len(texts))


def prose(seed, count=40):
    rng = random.Random(seed)
    return [
        " ".join("".join(rng.choices("aeiourstln", k=5)) for _ in range(14)) for _ in range(count)
    ]


def page(texts, size=10, top=80, number=None, head=""):
    lines = [
        Line(text, 72, 72 + min(468, len(text) * size * 0.57), top + 1.5 * size * row, size)
        for row, text in enumerate(texts)
    ]
    number = number and PrintedNumber(number)
    return Piece(
        " ".join(texts), printed_number=number, head=head, layout=Layout(612, 792, (*lines,))
    )


PARTS = {
    "cover": page(["Harbour Dredging", "Annual Report"], size=28, top=300),
    "contents": page([f"Topic {name} . . . . . . {n}" for n, name in enumerate("ABCDEFGH", 2)]),
    "references": page([f"[{n}] Lee, K. On silt. Ports, pp. {n}, 200{n}." for n in range(1, 9)]),
    "signatures": page(["IN WITNESS WHEREOF", "By: /s/ A. Lee", "Name: A. Lee", "Title: Clerk"]),
    "appendix": page(["Anhang B", *prose(20)]),
    "index": page([f"{word}, {n}, {n + 9}" for n, word in enumerate(prose(21)[0].split() * 3, 1)]),
}
BODY = [page(prose(seed)) for seed in range(8)]


def restored(pieces, model=None):
    shuffle = random.Random(3).sample(range(len(pieces)), len(pieces))
    result = unshuffle.order([pieces[i] for i in shuffle], "page", model=model or Silent())
    return [shuffle[index] for index in result.order]


@pytest.mark.parametrize("role", PARTS)
def test_a_page_is_known_by_its_looks_and_body_has_no_role(role):
    own, *others = find_roles(see_pages([PARTS[role], *BODY]))
    assert max(own, key=own.get) == role
    assert own[role] > 0.75
    assert max(fit for roles in others for fit in roles.values()) < 0.2


def test_front_matter_goes_first_and_back_matter_last():
    topics = ["Introduction", "Silt and tides", "Plant and crews", "Yearly costs", "Next steps"]
    listing = [f"{topic} . . . . . . . . {n}" for n, topic in enumerate(topics, 1)]
    body = [page([topic, *prose(n)], number=n) for n, topic in enumerate(topics, 1)]
    pieces = [PARTS["cover"], page(["Contents", *listing]), *body, PARTS["signatures"]]
    assert restored(pieces) == list(range(8))


def test_a_back_cover_goes_last_where_the_numbers_count_the_front_one():
    body = [page(prose(n), number=n) for n in range(2, 7)]
    back = page(["Write to us", "at office@example.org"], top=650)
    assert restored([PARTS["cover"], *body, back]) == list(range(7))


def test_a_publishers_mark_in_the_largest_type_is_no_title():
    body = [page(prose(n), number=n) for n in range(2, 7)]
    back = page(["HARBOUR TRUST"], size=90, top=720)
    assert restored([PARTS["cover"], *body, back]) == list(range(7))


def test_neither_cover_fills_the_hole_that_a_lost_page_left():
    body = [page(prose(n), number=n) for n in (2, 3, 4, 5, 7, 8, 9)]
    back = page(["Contact us", "office@example.org"], size=16, top=500)
    assert restored([PARTS["cover"], *body, back]) == list(range(9))


def test_a_dissent_follows_the_opinion_whose_numbers_it_repeats():
    heads = [("Opinion of the Court", 5), ("LEE, J., dissenting", 3)]
    pieces = [
        page(prose(f"{head}{n}"), number=n, head=head)
        for head, count in heads
        for n in range(1, count + 1)
    ]
    assert restored(pieces) == list(range(8))


def test_a_word_broken_over_two_pages_joins_them():
    texts = [
        "She had a prefer-",
        "ence for the weir. A preference is no sur-",
        "prise; no surprise.",
    ]
    assert restored([Piece(text) for text in texts]) == [0, 1, 2]


def test_a_users_own_model_still_decides():
    class Knowing:
        def evidence(self, texts, unit):
            places = np.array([[x.text for x in BODY].index(text) for text in texts])
            steps = places - places[:, None]
            return Evidence(
                0.0 * steps, 8.0 * (steps == 1), 8.0 * (places == 0), 8.0 * (places == 7)
            )

    assert restored(BODY, Knowing()) == list(range(8)) != restored(BODY)


def test_a_role_is_given_as_a_reason():
    pieces = [PARTS["cover"], PARTS["contents"], *BODY]
    said = str(unshuffle.explain(pieces, 0, 1, "page", model=Silent()))
    assert "looks like a cover, and the later like a table of contents" in said
    assert "usually comes first" in str(unshuffle.explain(pieces, 4, 0, "page", model=Silent()))


def test_check_is_quiet_on_a_document_in_order_and_finds_a_moved_page():
    pieces = [PARTS["cover"], *(page(prose(n), number=n) for n in range(2, 7))]
    assert unshuffle.check(pieces, "page", model=Silent()).suspects == []
    pieces.insert(4, pieces.pop(1))
    assert unshuffle.check(pieces, "page", model=Silent()).suspects == [4]


def test_a_page_that_ends_as_another_begins_is_no_overlap():
    first, second = prose(1), prose(2)
    pieces = [page([*first, "fin"], number=1), page([*second, first[0]], number=2)]
    assert restored([*pieces, page(prose(3), number=3)]) == [0, 1, 2]


def test_pairs_read_in_blocks_give_the_same_evidence(monkeypatch):
    pieces = [*PARTS.values(), replace(BODY[0], layout=None)]
    arguments = see_pages(pieces), Evidence.blank(len(pieces)), read_counters(pieces)
    whole = mixed(*arguments)
    monkeypatch.setattr(network, "_PAIRS_AT_ONCE", 20)
    assert mixed(*arguments).next == pytest.approx(whole.next, abs=1e-3)


def test_weights_of_a_later_format_are_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as later:
        shipped = shipped_mix()
        later.setattr(network, "FORMAT", 2)
        shipped.save(tmp_path)
    with pytest.raises(UnshuffleError, match="format 2"):
        network.Network.load(tmp_path)
