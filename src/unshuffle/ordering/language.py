"""Noticing text that the models, which know only English, cannot judge."""

import re
from collections.abc import Sequence

NOT_ENGLISH = (
    "The text does not look like English. The shipped models know only English, "
    "so the order may be little better than chance."
)

# Neither list holds a word that is as common on the other side, such as "in" or "die".
_ENGLISH = re.compile(
    "the|and|of|that|with|this|from|which|are|were|have|has|been|not|but|you|she|his|him|they"
    "|their|there|then|when|what|who|would|could|it|its|our|out|into|said|for|at|is|we"
    "|to|he|her|was|had"
)
_FOREIGN = re.compile(
    "le|les|des|du|une|est|dans|qui|que|pas|elle|il|ne|sur|avec|au|se|sa"  # French
    "|der|das|und|ist|nicht|ein|eine|einen|sie|ich|mit|auf|zu|dem|sich|dann|im"  # German
    "|el|la|los|las|una|por|con|para|del|pero|su|em|uma|os|ela|ele|com"  # Spanish, Portuguese
    "|che|di|della|gli|nel|alla|sono|poi|het|een|niet|zij|ze|hij|naar|ik"  # Italian, Dutch
    "|och|att|og|ikke|det|jeg|jag|hon|hun|ja|ei|oli|nie|jest|bir|yang|itu"  # and others
)
# Not the names of variables, TeX commands, or parts of addresses and compounds.
_WORD = re.compile(r"(?<![\w\\$./-])[^\W\d_]{2,}(?![\w$/-])")
_FORMULA = re.compile(r"\$[^$]*\$")
_MOST_PIECES = 40
_MOST_CHARACTERS = 600  # of each
_LONG_ENOUGH = 40  # words, for the want of English ones to mean anything
_FEWEST_ENGLISH = 0.03  # prose has about 0.3


def looks_foreign(texts: Sequence[str]) -> bool:
    openings = (_FORMULA.sub(" ", text[:_MOST_CHARACTERS]) for text in texts[:_MOST_PIECES])
    words = _WORD.findall(" ".join(openings))
    english = sum(bool(_ENGLISH.fullmatch(word.lower())) for word in words)
    # A capital may be a name's, such as Zoë or Los Angeles.
    plain = [word for word in words if not word[0].isupper()]
    foreign = sum(not word.isascii() or bool(_FOREIGN.fullmatch(word)) for word in plain)
    lacks_english = len(plain) >= _LONG_ENOUGH and english < _FEWEST_ENGLISH * len(plain)
    return foreign > english + 1 or lacks_english
