"""What Word's styles and direct formatting say about a paragraph or a run."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from unshuffle.formats.markup.tree import Element, attributes

Properties = Mapping[str, str]  # the value of each of "jc", "b", "sz" and so on

DEFAULT_STYLE = "(default)"

# Word keeps the English names in any language; other programs translate them.
_HEADING = re.compile(
    r"(?:heading|[üu]?berschrift|titre|t[íi]?tulo|titolo|kop|rubrik|overskrift|otsikko|nag[łl]?[óo]?wek"
    r"|nadpis|заголовок|标题|標題|見出し|제목) ?([1-9])"
)
_OFF = ("0", "false", "off")


@dataclass(frozen=True)
class _Style:
    name: str
    parent: str
    properties: Properties


@dataclass
class Styles:
    """Each style's properties, with those that it inherits and its `name`."""

    _styles: dict[str, _Style]
    _resolved: dict[str, Properties] = field(default_factory=dict)

    def __getitem__(self, key: str) -> Properties:
        if key not in self._resolved:
            chain: dict[str, _Style] = {}
            link = key
            while link and link not in chain:
                chain[link] = self._styles.get(link, _Style(link.lower(), "", {}))
                link = chain[link].parent
            found: dict[str, str] = {}
            for style in reversed(chain.values()):
                if heading := _HEADING.fullmatch(style.name):
                    found["outlinelvl"] = str(int(heading[1]) - 1)
                found |= {**style.properties, "name": style.name}
            self._resolved[key] = found
        return self._resolved[key]


def read_styles(source: str, tree: Element) -> Styles:
    styles = {}
    for element in tree.descendants():
        if element.name == "style":
            own = properties(source, element)
            formats = properties(source, element.find("ppr"))
            formats |= properties(source, element.find("rpr"))
            given = settings(source, element)
            key = given.get("styleid", "")
            styles[key] = _Style(own.get("name", key).lower(), own.get("basedon", ""), formats)
            if given.get("type") == "paragraph" and is_on(given, "default"):
                styles[DEFAULT_STYLE] = styles[key]
    return Styles(styles)


def settings(source: str, element: Element) -> dict[str, str]:
    """An element's attributes, whatever prefix the file gives them."""
    return {key.rpartition(":")[2]: value for key, value in attributes(source, element).items()}


def properties(source: str, holder: Element | None) -> dict[str, str]:
    found = {}
    for element in holder.elements() if holder else ():
        values = settings(source, element)
        found[element.name] = values.get("val", values.get("dropcap", ""))
    return found


def is_on(found: Properties, key: str) -> bool:
    return found.get(key, "0") not in _OFF


def number(found: Properties, key: str, default: int) -> int:
    value = found.get(key, "")
    return int(value) if value.isdecimal() and len(value) < 6 else default
