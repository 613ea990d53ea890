"""The copy of a piece that a model sees."""

import re
import unicodedata

_PLAIN_MARKS = {
    **dict.fromkeys("“”„‟«»", '"'),
    **dict.fromkeys("‘’‚‛`", "'"),
    **dict.fromkeys("—―", "--"),
    **dict.fromkeys("‐‑‒–−", "-"),
    # Invisible characters, and the marks that plain text uses for emphasis.
    **dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufeff_*", ""),
}
_MARK = re.compile(f"[{re.escape(''.join(_PLAIN_MARKS))}]")
_UNPRINTABLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\ud800-\udfff]")
_DASH = re.compile("-{2,}")


def clean(text: str) -> str:
    """Remove what depends on how a text was typed or saved: spacing, quote style, ligatures."""
    text = unicodedata.normalize("NFKC", _UNPRINTABLE.sub("", text))
    text = " ".join(_MARK.sub(lambda mark: _PLAIN_MARKS[mark[0]], text).split())
    return _DASH.sub("--", text).replace(" --", "--").replace("-- ", "--")
