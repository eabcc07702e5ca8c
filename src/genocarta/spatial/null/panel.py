"""The panel: the samples that the null is fitted on, which in a large study stand in for the rest."""

from dataclasses import dataclass

import numpy as np

from genocarta.data.groups import id_ranks
from genocarta.spatial.null.space import Space

#: The fit takes time in proportion to the cube of this.
MAX_PANEL = 400
#: A few samples with scores beyond this many standard deviations are always in, since a PC may be about them.
_WILD, _WILD_PER_PC = 5, 4


@dataclass(frozen=True, eq=False)
class Panel:
    rows: np.ndarray  #: Its members among all the samples, in the order of their IDs.
    stand_in: np.ndarray  #: For every sample, the position in `rows` of itself or of a nearest member.

    @property
    def is_everyone(self) -> bool:
        return len(self.rows) == len(self.stand_in)


def choose_panel(space: Space, scores: np.ndarray, size: int = MAX_PANEL) -> Panel:
    """Everyone, or `size` samples that cover the sites evenly. The order of the rows has no say."""
    ranks = id_ranks(space.ids)
    n = len(ranks)
    if n <= size:
        return Panel(np.argsort(ranks), ranks)
    # Ties go by a lottery, since IDs often follow batches or populations.
    lottery = np.random.default_rng(0).permutation(n)[ranks]
    wildness = np.abs(scores) / scores.std(axis=0)
    wildest = np.argsort(-wildness, axis=0)[:_WILD_PER_PC]
    forced = np.unique(wildest[np.take_along_axis(wildness, wildest, 0) > _WILD])
    forced = forced[np.argsort(ranks[forced])][: size // 4]
    chosen, gap, nearest = np.zeros(n, bool), np.full(n, np.inf), np.zeros(n, np.intp)
    taken = np.zeros(space.site.max() + 1, int)
    for step in range(size):
        if step < len(forced):
            row = forced[step]
        else:  # From the sites used least so far, the sample farthest from every member.
            turn = np.where(chosen, n, taken[space.site])
            rivals = np.flatnonzero(turn == turn.min())
            rivals = rivals[gap[rivals] == gap[rivals].max()]
            row = rivals[lottery[rivals].argmin()]
        distance = space.distances(np.array([row]))[:, 0]
        nearest[distance < gap] = row
        chosen[row], nearest[row], gap = True, row, np.minimum(gap, distance)
        taken[space.site[row]] += 1
    rows = np.flatnonzero(chosen)[np.argsort(ranks[chosen])]
    position = np.zeros(n, np.intp)
    position[rows] = np.arange(size)
    return Panel(rows, position[nearest])
