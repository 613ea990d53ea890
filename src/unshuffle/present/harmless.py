"""Users' text, made safe to show in a terminal."""

import re

# Control characters other than tab and line feed, the marks that override the direction of
# writing, and the lone surrogates that stand for undecodable bytes in file names.
_HARMFUL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    r"""Spell out whatever a terminal would obey: an escape code becomes `\x1b`."""
    return _HARMFUL.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str, width: int) -> str:
    """The start of `text`, on one line of at most `width` characters."""
    line = harmless(" ".join(text.split(maxsplit=width)[:width]))
    return line if len(line) <= width else line[: width - 3].rstrip() + "..."
