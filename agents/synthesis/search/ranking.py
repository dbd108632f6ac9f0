"""Ranks pairs of learned operations, as the last two steps toward the answers, without running them.

A score is the logarithm of a chance, to base 2. Shapes: N operations, R rows, L lengths, S shapes.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from agents.synthesis.search import profiles
from agents.synthesis.search.profiles import Profile

AMPLE_EVIDENCE = 8  # Bits. More count for little: they may be due to an earlier step.
CELLS, CELLS_PER_WORK = 300_000, 70  # The scores that are worked out at once, and in a unit of work.


class Ranking:
    def __init__(
        self, known: Sequence[Profile], priors: np.ndarray, given: Sequence[Any], targets: Sequence[Any]
    ) -> None:
        """`priors` [N] are the operations' scores for being a step."""
        items = {profiles.code(item): item for each in (*targets, *given) for item in each or ()}
        evidence, codes = zip(*(profiles.consult(known, each, len(items)) for each in targets), strict=True)
        total = np.sum(evidence, 0)
        total = np.minimum(total, AMPLE_EVIDENCE + np.log2(np.maximum(total / AMPLE_EVIDENCE, 1)))
        self.openings = [[*map(items.get, each)] for each in codes[0].tolist()]
        """For each last step, the items with which its argument opens in the first row. None is any."""
        self._first, self._last = priors.astype(np.float32), (priors + total).astype(np.float32)
        self._lengths = profiles.length_chances(known)
        self._endings = self._lengths[:, :, [*map(profiles.length_of, targets)]].T.copy()  # [R, L, N]

    def best(self, shapes: np.ndarray, starts: np.ndarray, count: int, work: int) -> tuple[np.ndarray, int]:
        """So many of the likeliest, as numbers (last * N + first) * S + shape, and the work that it took.

        The steps start from values with the lengths `shapes` [S, R] and the scores `starts` [S]. Where the
        `work` is too little for all the last steps, the least promising are left out.
        """
        size, rows = len(self._first), shapes.shape[1]
        lengths, row = np.divmod(np.unique(shapes * rows + np.arange(rows)), rows)  # Those that occur.
        occurs = (shapes[:, row] == lengths).T.astype(np.float32)
        middles = self._lengths[:, lengths].swapaxes(0, 1).copy()  # [lengths, N, L]
        typical = np.einsum("cl,cln->cn", middles.mean(1), self._endings[row]).T @ np.eye(rows)[row]
        order = np.argsort(-self._last - np.log2(typical).sum(1) / 2, kind="stable")
        cells = size * (len(shapes) + len(row))
        order = order[: work * CELLS_PER_WORK // cells + 1]

        scores, numbers, least = np.zeros(0, np.float32), np.zeros(0, np.int64), -np.inf
        for lasts in np.array_split(order, min(len(order) * cells // CELLS + 1, len(order))):
            fits = np.log2(middles @ self._endings[:, :, lasts][row]).T  # [lasts, N, lengths]
            new = fits @ occurs + starts + (self._last[lasts, None] + self._first)[..., None]
            if new.size > count and not len(scores):
                least = np.partition(new, -count, axis=None)[-count] - 1e-3
            (kept,) = np.nonzero(new.ravel() > least)
            at, rest = np.divmod(kept, size * len(shapes))
            scores = np.concatenate([scores, new.ravel()[kept]])
            numbers = np.concatenate([numbers, lasts[at] * size * len(shapes) + rest])
            if len(scores) > 2 * count:
                kept = np.sort(np.argpartition(-scores, count)[:count])
                scores, numbers, least = scores[kept], numbers[kept], scores[kept].min()
        return numbers[np.argsort(-scores, kind="stable")[:count]], len(
            order
        ) * cells // CELLS_PER_WORK + len(scores) // 2
