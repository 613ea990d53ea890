"""Spreading evidence about distinct pages over their copies and the blank pages beside them."""

from collections.abc import Sequence

import numpy as np

from unshuffle.core.evidence import Evidence

_BINDING = 30.0  # nats, beyond anything that the evidence could offer for parting a run


def spread(evidence: Evidence, copies: Sequence[list[int]], sequence: Sequence[int]) -> Evidence:
    """Evidence about every piece, under which the pages with text are ordered as by `evidence`.

    `copies` lists the pieces of each page: first those that `evidence` covers, then blank ones.
    A blank page follows the page before it in `sequence`; one that is not there goes to the end.
    Copies and blanks stay in the problem so that constraints can name them, and overrule this.
    """
    count = len(evidence)
    runs = {page: list(copies[page]) for page in range(count)}
    opener = host = next(page for page in sequence if page < count)
    runs[opener] = []
    for page in sequence:
        host = page if page < count else host
        if page >= count or page == opener:
            runs[host] += copies[page]
    placed = set(sequence)
    tail = [copies[page][0] for page in range(count, len(copies)) if page not in placed]

    host_of = np.zeros(sum(map(len, copies)), dtype=np.intp)
    for page, run in runs.items():
        host_of[run] = page
    whole = evidence.take(host_of.tolist())
    extras = [piece for run in runs.values() for piece in run[1:]] + tail
    whole.before[extras] = whole.before[:, extras] = 0
    if tail:
        whole.next[:, tail] = whole.last[:, None]
        whole.next[tail], whole.first[tail] = evidence.next.min(), evidence.first.min()
        whole.last[tail] = 0
    binding = _BINDING + 2 * np.ptp(whole.next) + np.ptp(whole.first) + np.ptp(whole.last)
    whole.before[np.ix_([run[0] for run in runs.values()], tail)] = binding
    bound = evidence.next.max() + binding
    for run in (*runs.values(), tail):
        whole.next[run[:-1], run[1:]] = bound
    return whole
