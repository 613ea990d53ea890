"""What counts in the body of a page: sections, list items, footnotes, figures and the like."""

import math
import re
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

from unshuffle.core.layout import Kind
from unshuffle.core.pieces import Piece
from unshuffle.pages.furniture.headings import reads_like_title
from unshuffle.text.counting import YEAR, find_marks
from unshuffle.text.languages import pattern
from unshuffle.text.numerals import HAN, ROMAN, read_number

Value = tuple[int, ...]

_DOTTED = r"\d{1,3}(?:\.\d{1,3}){0,5}"
_SECTION = re.compile(rf"(§ ?)?({_DOTTED}|[A-Z](?:\.\d{{1,2}})+)([.)．]?)(?: |(?=[^\W\da-z])|$)")
_LABELLED = re.compile(
    r"([^\W\d_]{3,14})\.? ?(?:No\. ?|#)?((?:[A-Z][.-]?)?\d{1,3}(?:[.-]\d{1,3})*|[IVXL]{1,7}|[A-Z])"
    r"(?:$|\.$| ?[:：.–—-]+(?!\d) ?| (?=[^\sa-zà-ÿ]))"
)
_HAN_LABELLED = re.compile(
    rf"(?:第 ?(\d+|{HAN}) ?([条條章節节部])|([図图圖表]) ?(\d+(?:[.-]\d+)*))"
)
_ITEM = re.compile(
    rf"([(（]?)(\d{{1,3}}|[a-zA-Z]|[ivx]{{2,6}}|[IVX]{{2,6}}|{HAN})([).）、])(?: |$|(?![ -~]))"
)
_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]| [^\W\d_]{2})")  # and not the "U.S." of a citation
_CONTINUED = re.compile(rf"(?i)(.{{4,}}?)[ ,:–-]+\(?{pattern('pages', 'continued')}\W*")
_INITIAL = re.compile(r"[A-Z]\.|[\w-]+(?:,| and [A-Z]\.| et al)")  # after "J.", a name goes on
_NOTE = re.compile(r"[(\[]?(\d{1,3})(?![\d,%]|\.\d)")
_REFERENCE = re.compile(r"\[(\d{1,3})\](?: |$)")
_EQUATION = re.compile(r"(?:^|[=≤≥≈∑∈+−].* )\((\d{1,3}(?:\.\d{1,3})?)\)$")
_PART = re.compile(r"(.{4,}?)[ ,:–-]+[(#]?(\d{1,2}|[IVX]{1,4})(?: ?(?:/|of) ?\d+)?\)?")
_LINE_NUMBERS = re.compile(r"^lines (\d+)–(\d+)$", re.MULTILINE)
_CAPTION = re.compile(pattern("pages", "caption"), re.IGNORECASE)
_CITED = re.compile(rf"(?i)\b({_CAPTION.pattern})\.? ?(\d{{1,3}}(?:[.-]\d{{1,3}})*)")
_DIVISION = re.compile(
    f"{pattern('headings', 'chapter')}|{pattern('pages', 'section')}", re.IGNORECASE
)
_APPENDIX = re.compile(pattern("roles", "appendix"), re.IGNORECASE)
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_LETTERED = 1000  # added to an appendix's letter, so that it follows the numbered sections


class Mark(NamedTuple):
    kind: str
    series: str  # only marks of one kind and series can be compared
    value: Value
    text: str


class Row(NamedTuple):
    """A line of a page, or a paragraph of one that has no layout."""

    text: str
    kind: Kind
    opens: bool  # it does not go on with a sentence from the line above


def rows_of(page: Piece) -> list[Row]:
    lines: list[tuple[str, Kind]]
    if page.layout:
        # A title that several slides share passes for a running head.
        large = 1.2 * median([line.size for line in page.layout.lines] or [0])
        lines = [
            (line.text, "heading" if line.kind == "head" and line.size > large else line.kind)
            for line in page.layout.lines
        ]
    else:
        lines = [(line, "head") for line in page.head.splitlines()] + [(page.title, "heading")]
        lines += [(" ".join(line.split()), "body") for line in page.full_text.splitlines()]
    rows, above = [], ("", "")
    for text, kind in lines:
        runs_on = above[1] == kind == "body" and len(above[0]) > 45 and above[0][-1].isalpha()
        if text.strip():
            rows.append(Row(text, kind, not runs_on or above[0].endswith((" and", " or"))))
        above = text, kind
    return rows


def marks_on(page: Piece, rows: Sequence[Row]) -> list[Mark]:
    """In reading order."""
    marks = [mark for row in rows for mark in _marks_in(row)]
    if printed := page.printed_number:
        marks = [mark for mark in marks if (mark.kind, mark.value) != ("head", (printed.value,))]
    if title := next((row.text[:120] for row in rows if row.kind == "heading"), None):
        part = _PART.fullmatch(title)
        name, number = (part[1], _value(part[2])) if part else (title, (1,))
        if continued := _CONTINUED.fullmatch(title):
            name, number = continued[1], (2,)
        marks.append(Mark("part", name.lower(), number, title))
    for run in _LINE_NUMBERS.findall(page.foot):
        marks += [Mark("line", "", (int(number),), f"line {number}") for number in run]
    return _with_letters_settled(marks)


def _marks_in(row: Row) -> Iterator[Mark]:
    text, kind = row.text[:200], row.kind
    if kind == "line number":
        numbers = re.findall(r"\d{1,6}", text)
        yield from (Mark("line", "", (int(number),), f"line {number}") for number in numbers)
    elif kind in ("head", "foot"):
        yield from (Mark("head", mark.series, mark.value, mark.text) for mark in _headings(row))
    elif kind == "note":
        if note := _NOTE.match(text[:6].translate(_SUPERSCRIPTS)):
            yield Mark("note", "", _value(note[1]), f"footnote {note[1]}")
    elif kind != "stamp":
        if reference := _REFERENCE.match(text):
            yield Mark("reference", "", _value(reference[1]), reference[0].strip())
        if text.endswith(")") and (equation := _EQUATION.search(text)):
            yield Mark("equation", "", _value(equation[1]), f"({equation[1]})")
        if row.opens and kind != "figure":
            yield from _headings(row)
            yield from _items(text)
            yield from _dates(text)


def _headings(row: Row) -> Iterator[Mark]:
    text = row.text[:200]
    if found := _SECTION.match(text):
        title = text[found.end() :]
        value = _value(found[2])
        lead = re.split(r"[.:] ", title)[0]
        is_titled = row.kind == "heading" or (row.kind != "table" and reads_like_title(lead))
        is_sentence = bool(re.match(r"[\"“‘'(\[]?[^\W\da-zà-ÿ]", title)) or (
            not title and row.kind != "table"
        )
        if found[1] or (is_sentence if "." in found[2] else is_titled and _WORD.match(title)):
            yield Mark("section", "", value, found[0].strip())
    elif found := _HAN_LABELLED.match(text):
        kind = "section" if found[2] else "figure"
        yield Mark(kind, found[2] or found[3], _value(found[1] or found[4]), found[0])
    elif (found := _LABELLED.match(text)) and text[0].isupper():
        word, name = found[1].lower(), f"{found[1]} {found[2]}"
        is_letter = len(found[2]) == 1 and found[2].isalpha() and found[2] not in "IVX"
        value = (_letter(found[2]),) if is_letter else _value(found[2])
        if _CAPTION.fullmatch(word):
            yield Mark("figure", word[:3], value, name)
        elif _APPENDIX.fullmatch(word):
            yield Mark("appendix", word, value, name)
        elif _DIVISION.fullmatch(word):
            yield Mark("section", "", value, name)
        elif row.kind != "table" and (
            row.kind == "heading" or not found[0].endswith(f"{found[2]} ")
        ):
            yield Mark("label", word, value, name)


def _items(text: str) -> Iterator[Mark]:
    if found := _ITEM.match(text):
        opener, name, closer = found.groups()
        is_letter = len(name) == 1 and name.isascii() and name.isalpha()
        if is_letter and closer == "." and _INITIAL.match(text, found.end()):
            return
        style = "1" if name.isdecimal() else "a" if is_letter else "i" if name.isascii() else "一"
        style = style.upper() if name.isupper() else style
        value = (_letter(name) - _LETTERED,) if is_letter else _value(name)
        is_paragraph = not opener and closer == "." and style in ("1", "I")
        yield Mark(
            "paragraph" if is_paragraph else "item",
            opener + style + closer,
            value,
            found[0].strip(),
        )


def _dates(text: str) -> Iterator[Mark]:
    if re.search(r"\d[-/., ].*\d\d", text[:24]):
        for mark in find_marks(text[:40]):
            if mark.kind == "date" and mark.start < 14 and not math.isnan(mark.value):
                series = "with years" if mark.value >= YEAR else ""
                yield Mark("date", series, (int(mark.value),), mark.text)
            return


def figures_cited(page: Piece) -> set[tuple[str, Value]]:
    """The series and value of each figure or table that the running text mentions."""
    return {(word[:3].lower(), _value(number)) for word, number in _CITED.findall(page.text)}


def _with_letters_settled(marks: Sequence[Mark]) -> list[Mark]:
    """An item (i), (v) or (x) is roman, unless the letters beside it are on the page."""
    held = {(mark.series, mark.value[0]) for mark in marks if mark.kind == "item"}

    def settled(mark: Mark) -> Mark:
        name = mark.text.strip("(（).）、")
        if mark.kind != "item" or name.lower() not in ("i", "v", "x"):
            return mark
        roman, number = mark.series.translate(str.maketrans("aA", "iI")), read_number(name)[0]
        is_roman = (roman, number + 1) in held or (roman, number - 1) in held
        is_letter = any((mark.series, mark.value[0] + step) in held for step in (-1, 1))
        if is_letter and not is_roman:
            return mark
        return Mark("paragraph" if roman == "I." else "item", roman, (number,), mark.text)

    return [settled(mark) for mark in marks]


def _letter(letter: str) -> int:
    return _LETTERED + ord(letter.lower()) - ord("a") + 1


def _value(text: str) -> Value:
    if re.fullmatch(f"{HAN}|(?i:{ROMAN})", text):
        return (read_number(text)[0],)
    parts = [int(x) if x.isdecimal() else _letter(x) for x in re.findall(r"\d+|[A-Z]", text)]
    while len(parts) > 1 and not parts[-1]:  # 3.0 is 3
        parts.pop()
    return tuple(parts)


def successors(value: Value) -> Iterator[Value]:
    """After 3.2 may come 3.2.1, 3.3, 4 or 4.1."""
    if value[0] < _LETTERED:
        yield (_LETTERED + 1,)
    steps = [(*value[:depth], value[depth] + 1) for depth in range(len(value))]
    for step in ((*value, 1), *steps):
        yield from (step, (*step, 1), (*step, 1, 1))
