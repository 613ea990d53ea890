"""Keeping text from being run as a formula when a spreadsheet opens it."""

import re

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")


def defuse(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def undefuse(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell
