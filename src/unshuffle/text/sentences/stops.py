"""Which marks in a block end a sentence.

sentencex judges each full stop from the few words around it, with quotes taken away. Given a whole
block it would never cut inside a quotation, and its answer would depend on the style of quote.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import cycle
from typing import NamedTuple

from sentencex import segment

from unshuffle.text.languages import any_of, counted, words
from unshuffle.text.marks import CLOSING_QUOTES, OPENING_QUOTES, STOPS, WIDE_CLOSERS, WIDE_STOPS
from unshuffle.text.scripts import KANA_AND_HAN
from unshuffle.text.sentences.speech import UNSPACED_SPEECH_TAG, opens_with_speech_tag

_QUOTES = OPENING_QUOTES + CLOSING_QUOTES
_STOP = re.compile(
    rf"""
    (?=[-—{STOPS}{WIDE_STOPS}])  # lets the search skip ahead
    (?: (?P<wide>[{WIDE_STOPS}]++|(?<=[{KANA_AND_HAN}])[!?]++) (?P<wide_closers>[{WIDE_CLOSERS}]*+)
      | (?P<mark> [{STOPS}]++ (?:\ [.…]++(?![\w.]))*+ | (?:--|—)(?=[{_QUOTES}]) )
        (?P<closers> (?: [{_QUOTES})\]}}_*$] | \ (?:[»›”]|'')(?!\w) )*+ )
        (?P<note> (?: \[[\d ,;–-]++\] | \[[a-z ]{{1,20}}\] | [⁰¹²³⁴-⁹†‡] )*+ )
    )
    """,
    re.VERBOSE,
)
_WORD = re.compile(r"[^\W_]+")
_OPENING = re.compile(r"(?![,;:!?)\]])(?P<lead>[\W_]{0,12}+)(?P<word>[^\W_]{1,40}\.?)")
_LOST_SPACE = re.compile(r" [a-z]{3,}\.(?=[A-Z][a-z]*,? )")
_BRACKET = re.compile(r"[()\[\]]")
_QUOTE = re.compile(f"[{_QUOTES}]")
_AROUND_WORDS = re.compile(rf"[{_QUOTES}()\[\]{{}}_*`]")
_LONGEST_ASIDE = 200
_CONTEXT = 80

_ITEM_NUMBER = re.compile(r"\W{0,3}(?:\d{1,3}(?:\.\d{1,3})*|[A-Za-z]|[ivx]{2,4}|[IVX]{2,4})")
_ACRONYM = re.compile(r"[a-z].*\b[A-Z]{3,}$")
_NUMBER = re.compile(r"\d|(?:[IVX]{2,}|[B-HJ-Z]\d*)\b")


class _Rules(NamedTuple):
    """One language's abbreviations, with those of English, which turn up in all."""

    language: str
    never_last: frozenset[str]
    before_numbers: frozenset[str]
    before_lower_case: re.Pattern[str]
    before_ordinals: frozenset[str]
    months: frozenset[str]  # if an ordinal is a number with a full stop


@cache
def _rules(language: str) -> _Rules:
    never_last, before_numbers, short_forms, before_ordinals = (
        frozenset(words("abbreviations", key, language, "en"))
        for key in ("never_last", "before_numbers", "before_lower_case", "before_ordinals")
    )
    short = re.compile(r"(?:\w{1,2}\.)+\w{1,2}|[^\Waeiouy\d]+|\w|" + any_of(short_forms))
    months = frozenset(counted("counting", "months", language) if before_ordinals else ())
    return _Rules(language, never_last, before_numbers, short, before_ordinals, months)


def sentence_ends(block: str, language: str) -> Iterator[int]:
    """Where each sentence but the last ends, in a block whose white space is single spaces."""
    block = _curl_quotes(block)
    first_word = _WORD.search(block)
    if first_word is None:
        return
    in_aside = _find_asides(block)
    is_cased = not block.islower()
    lost_spaces = {found.end() for found in _LOST_SPACE.finditer(block)}  # "the end.Next came"
    start, word_start = 0, first_word.start()
    for stop in _STOP.finditer(block):
        end = stop.end()
        is_spaced = block.startswith(" ", end)
        is_between_words = is_spaced or stop["wide"] or end in lost_spaces
        if stop.start() < word_start or in_aside[end] or not is_between_words:
            continue
        opening = _OPENING.match(block, end + is_spaced)
        if opening and _ends_sentence(stop, opening, start, is_cased, _rules(language)):
            yield end
            start, word_start = opening.start(), opening.start("word")


def _ends_sentence(
    stop: re.Match[str], opening: re.Match[str], start: int, is_cased: bool, rules: _Rules
) -> bool:
    block = stop.string
    after = block[opening.start() : opening.start() + _CONTEXT]
    if stop["wide"]:
        return not (stop["wide_closers"] and UNSPACED_SPEECH_TAG.match(after))

    mark, closers, word = stop["mark"], stop["closers"], opening["word"]
    runs_on = word.islower() and (is_cased or bool(closers))
    if closers and opening["lead"] == "(" and word[0].isdigit():  # "Oklahoma!" (1955)
        return False
    if mark == ".":
        before = block[max(start, stop.start() - _CONTEXT) : stop.start()]
        is_held = runs_on if closers else _ends_in_item_number(before)
        return not is_held and _is_full_stop(before, word, runs_on, rules)
    if runs_on:
        return False
    if _QUOTE.search(closers):
        return not opens_with_speech_tag(after)
    if closers.endswith((")", "]")):  # "a tall (very tall!) Dane"
        return block[start] in "(["
    if mark[0] in ".…" and mark.count(".") != 4:  # a pause, unless a capital shows otherwise
        return word[0].isupper() and word.rstrip(".") != "I"
    return True


def _ends_in_item_number(before: str) -> bool:
    last = before.rpartition(" ")[2]
    if last.isdecimal() and (before.endswith(": 1") or f" {int(last) - 1}. " in f" {before}"):
        return True
    return _ITEM_NUMBER.fullmatch(before) is not None


def _is_full_stop(before: str, next_word: str, runs_on: bool, rules: _Rules) -> bool:
    if before.endswith((" ", ")", "]", "}", "$", *_QUOTES)):  # no abbreviation ends so
        return True
    context = _AROUND_WORDS.sub("", " ".join(before.rsplit(" ", 3)[-3:]))
    last = context.rpartition(" ")[2].lower()
    if (
        last in rules.never_last
        or (last in rules.before_numbers and _NUMBER.match(next_word))
        or (runs_on and rules.before_lower_case.fullmatch(last))
        or (last.isdecimal() and _is_ordinal(context, next_word, runs_on, rules))
    ):
        return False
    # Some of sentencex's lists take "USA" and "NATO" for abbreviations that cannot come last.
    if rules.language != "en" and not runs_on and _ACRONYM.search(context):
        return True
    # Half a surrogate pair cannot be passed to Rust.
    window = f"{context}. {next_word}".encode(errors="replace").decode()
    return bool(segment(rules.language, window)[-1].strip() == next_word)


def _is_ordinal(context: str, next_word: str, runs_on: bool, rules: _Rules) -> bool:
    """As in "am 9. Oktober"."""
    *_, before, number = ["", *context.lower().split()]
    is_cued = before in rules.before_ordinals or next_word.lower().rstrip(".") in rules.months
    return len(number) < 4 and (is_cued or (runs_on and rules.language != "en"))


def _curl_quotes(block: str) -> str:
    """Where spacing does not show which way a straight quote faces, its turn does."""
    *parts, rest = block.split('"')
    return "".join(part + quote for part, quote in zip(parts, cycle("“”"))) + rest


def _find_asides(block: str) -> bytearray:
    """1 at each offset inside a short pair of brackets, such as a citation."""
    inside = bytearray(len(block) + 1)
    opened = []
    for bracket in _BRACKET.finditer(block):
        end = bracket.end()
        if bracket[0] in "([":
            opened.append(end)
        elif opened and end - (start := opened.pop()) <= _LONGEST_ASIDE:
            inside[start:end] = b"\1" * (end - start)
    return inside
