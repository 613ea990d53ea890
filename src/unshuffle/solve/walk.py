"""Markov chains over orders, many at once, whose steps leave the orders' distribution unchanged."""

import numpy as np

from unshuffle.evidence import Weights
from unshuffle.solve.ring import Nodes, Ring, places_of, swap_blocks

_BLIND_SHARE = 0.1  # of guided cuts that ignore the evidence, so that every cut is possible
_MEAN_BLOCK = 2.5
_MATRIX_PRODUCT_LIMIT = 400  # past this size, adding up a block's own rows is quicker


class Walk:
    """Each step lifts a block out of each ring and draws its new gap from all gaps (Gibbs).

    Steps alternate between a short block, and a block whose removal closes a likely link. No block
    can pass a pinned piece, so with pins every third step offers two equal blocks an exchange.
    """

    def __init__(self, ring: Ring, rings: Nodes, rng: np.random.Generator) -> None:
        self._ring = ring
        self._rng = rng
        self._turned = rings  # each ring, starting at any node
        self._at = np.arange(ring.size)
        self._chains = np.arange(len(rings))
        self._rows = self._chains[:, None] * ring.size
        self._turns = np.lib.stride_tricks.sliding_window_view(np.tile(self._at, 2), ring.size)
        self._anchors = np.isin(self._at, [ring.gate, *ring.pinned])

        self._guide = (1 - _BLIND_SHARE) * np.exp(ring.likely) + _BLIND_SHARE / (ring.size - 1)
        self._log_guide = np.log(self._guide)
        np.fill_diagonal(self._guide, 0.0)
        self._log_others = np.log1p(-self._guide).T.copy()
        self._link_into = ring.link.T.copy()

    def rings(self) -> Nodes:
        return self._turn((self._turned == self._ring.gate).argmax(axis=1))

    def run(self, rounds: int, temperature: float = 1.0) -> None:
        for _ in range(rounds):
            self._move_short_block(temperature)
            self._move_guided_block(temperature)
            if len(self._ring.pinned):
                self._exchange_blocks(temperature)

    def _turn(self, starts: Nodes) -> Nodes:
        return self._turned.take(self._turns[starts] + self._rows)

    def _any_places(self) -> Nodes:
        return (self._rng.random(len(self._chains)) * self._ring.size).astype(np.intp)

    def _draw(self, weights: Weights) -> Nodes:
        totals = weights.cumsum(axis=1)
        drawn: Nodes = (totals > totals[:, -1:] * self._rng.random((len(totals), 1))).argmax(axis=1)
        return drawn

    def _move_short_block(self, temperature: float) -> None:
        lengths = self._rng.geometric(1 / _MEAN_BLOCK, len(self._chains))
        kept = np.maximum(self._ring.size - lengths, 2)
        self._reinsert(self._turn(self._any_places()), kept, temperature, guided=False)

    def _move_guided_block(self, temperature: float) -> None:
        size, chains = self._ring.size, self._chains
        cut = self._any_places()
        weights = self._guide[self._turned[chains, cut - 1]]
        weights[chains, self._turned[chains, cut]] = 0.0
        resume = (self._turned == self._draw(weights)[:, None]).argmax(axis=1)
        self._reinsert(self._turn(resume), (cut - resume) % size, temperature, guided=True)

    def _reinsert(self, rings: Nodes, kept: Nodes, temperature: float, *, guided: bool) -> None:
        """Move the block `rings[kept:]` to a gap among `rings[:kept]`. Gap g follows node g."""
        ring, size, chains = self._ring, self._ring.size, self._chains
        lifted = self._at >= kept[:, None]
        following = np.empty_like(rings)
        following[:, :-1] = rings[:, 1:]
        following[:, -1] = following[chains, kept - 1] = rings[:, 0]
        broken = rings * size + following
        into_head = rings + rings[chains, kept][:, None] * size

        scores = self._link_into.take(into_head)
        scores += ring.link.take(following + rings[:, -1:] * size)
        scores -= ring.link.take(broken)
        scores -= self._block_leads(rings, kept).cumsum(axis=1)
        if temperature != 1.0:
            scores /= temperature
        if guided:  # weigh each gap by the chance of lifting this same block from there
            scores += self._log_guide.take(broken)
            scores -= self._log_others.take(into_head)
        np.putmask(scores, lifted, -np.inf)
        if len(ring.pinned):
            np.putmask(scores, self._unpins(rings, kept), -np.inf)
        scores -= scores.max(axis=1, keepdims=True)
        gaps = self._draw(np.exp(scores))
        self._turned = swap_blocks(rings, gaps + 1, kept, np.full_like(kept, size))

    def _block_leads(self, rings: Nodes, kept: Nodes) -> Weights:
        """[chain, place]: what the lifted block loses by passing the node at that place."""
        lead, cells = self._ring.lead, rings + self._rows
        leads = np.empty(rings.shape)
        if len(lead) <= _MATRIX_PRODUCT_LIMIT:
            leads.ravel()[cells] = self._at >= kept[:, None]
            return (leads @ lead).take(cells)
        for chain, (nodes, split) in enumerate(zip(rings, kept, strict=True)):
            # Columns sum to 0, so the smaller side of the ring gives the same answer.
            sign, rows = (1, nodes[split:]) if 2 * split > len(lead) else (-1, nodes[:split])
            leads[chain] = sign * _sum_of_rows(lead, rows)
        return leads.take(cells)

    def _unpins(self, rings: Nodes, kept: Nodes) -> Nodes:
        """The gaps that would change the distance between the gate and a pinned piece."""
        passed = self._anchors[rings].cumsum(axis=1)
        staying = passed[self._chains, kept - 1][:, None]
        crosses = (passed > 0) & (passed < staying)
        is_split = (staying > 0) & (staying < passed[:, -1:])
        unpins: Nodes = np.where(is_split, self._at != kept[:, None] - 1, crosses)
        return unpins

    def _exchange_blocks(self, temperature: float) -> None:
        """Metropolis: a short block goes after a likely predecessor, in place of what was there."""
        ring, size, chains = self._ring, self._ring.size, self._chains
        old, places = self._turned, places_of(self._turned)
        here = self._any_places()
        tail, head = old[chains, here - 1], old[chains, here]
        chosen = self._draw(self._guide[tail])
        apart = (places[chains, chosen] - here) % size
        lengths = self._rng.geometric(1 / _MEAN_BLOCK, len(chains))
        fits = (lengths <= apart) & (apart + lengths < size)

        old = self._turn(here)
        apart, lengths = apart * fits, lengths * fits
        mine = self._at < lengths[:, None]
        theirs = (self._at >= apart[:, None]) & (self._at < (apart + lengths)[:, None])
        new = old.take(self._rows + self._at + apart[:, None] * (mine.astype(np.intp) - theirs))

        # A M B becomes B M A: the leads of A over M and B, and of M over B, are lost.
        spanned = self._at < (apart + lengths)[:, None]
        gains = self._path(new) - self._path(old)
        gains -= (self._leads_of_start(old, lengths) * spanned).sum(axis=1)
        gains += (self._leads_of_start(new, lengths) * (spanned & ~theirs)).sum(axis=1)
        odds = gains / temperature + self._log_guide[tail, head] - self._log_guide[tail, chosen]
        accepted = odds > -self._rng.standard_exponential(len(chains))
        accepted &= ~(self._anchors[old] & (mine | theirs)).any(axis=1)
        self._turned = np.where(accepted[:, None], new, old)

    def _leads_of_start(self, rings: Nodes, lengths: Nodes) -> Weights:
        return -self._block_leads(rings, lengths)

    def _path(self, rings: Nodes) -> Weights:
        path: Weights = self._ring.link.take(rings * len(self._at) + rings[:, self._turns[1]])
        return np.sum(path, axis=1)


def _sum_of_rows(table: Weights, rows: Nodes) -> Weights:
    total = np.zeros(len(table))
    for start in range(0, len(rows), 32):  # few enough rows to stay in the cache
        total += table[rows[start : start + 32]].sum(axis=0)
    return total
