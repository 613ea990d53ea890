"""The years that pieces mention, which histories and lives mostly pass through in order."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

YEAR_TABLES = 4
YEAR = re.compile(r"\b(?:1\d|20)\d\d\b")


def years_in(text: str) -> list[int]:
    return [int(year) for year in YEAR.findall(text)]


def year_tables(years: Sequence[Sequence[int]]) -> NDArray[np.float32]:
    """[table, i, j], from each piece's years as it tells them. Zero where either has none."""
    dated = np.array([len(told) > 0 for told in years])
    first, middle, last = np.array([_span(told) for told in years]).T
    later, step = middle - middle[:, None], first - last[:, None]
    tables = [
        np.tanh(later),
        np.tanh(later / 20),
        np.tanh(step),
        np.exp(-np.abs(step) / 5),
    ]
    both = np.outer(dated, dated) & ~np.eye(len(years), dtype=bool)
    return np.array([table * both for table in tables], dtype=np.float32)


def _span(told: Sequence[int]) -> tuple[float, float, float]:
    return (told[0], float(np.median(told)), told[-1]) if len(told) else (0, 0, 0)
