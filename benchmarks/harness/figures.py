"""Figures as the page shows them."""

from statistics import median

import numpy as np

from unshuffle.evaluate.intervals import means


def estimate(found, digits=3, scale=1, sign=""):
    """A value with its 95% interval, where it has one."""
    if found["value"] is None:
        return ""
    value, low, high = (
        None if found[key] is None else f"{scale * found[key]:z.{digits}f}".replace("-", "−")
        for key in ("value", "low", "high")
    )
    if low == high:
        return f"{value}{sign}"
    return f"{value}{sign} ({low}{' to ' if '−' in low else '–'}{high})"


def percent(found, digits=1):
    return estimate(found, digits, 100, "%")


def column_means(rows, groups):
    """For dictionaries with the same keys, each key's mean. A group's rows are drawn together."""
    table = np.array([list(row.values()) for row in rows], dtype=float)
    return dict(zip(rows[0], means(table, groups), strict=True))


def spread(values, sign=""):
    """The median of several runs, with the least and the most."""
    middle = median(values)
    digits = 0 if middle >= 10 else 1 if middle >= 2 else 2
    shown = f"{middle:,.{digits}f}{sign}"
    if len(values) == 1:
        return shown
    return f"{shown} ({min(values):,.{digits}f}–{max(values):,.{digits}f})"


def duration(seconds):
    if median(seconds) < 0.1:
        return spread([1000 * each for each in seconds], " ms")
    return spread(seconds, " s")


def memory(megabytes):
    return f"{megabytes:,} MB" if megabytes else ""
