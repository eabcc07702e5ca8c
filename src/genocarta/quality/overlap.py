"""How many loci samples have in common, and when that is too few."""

from operator import methodcaller

import numpy as np

from genocarta.data.genotypes import Genotypes
from genocarta.runtime import phrases
from genocarta.runtime.errors import InputError
from genocarta.runtime.parallel import sum_blocks

#: A pair is thin if it shares fewer loci than this, and less than THIN_SHARE of the usual overlap.
THIN_LOCI = 100
THIN_SHARE = 0.1


def joint_calls(genotypes: Genotypes, chosen: np.ndarray) -> np.ndarray:
    """Loci called both in each chosen sample and in each sample; shape (chosen, samples)."""
    return sum_blocks(methodcaller("joint_calls", chosen), genotypes.blocks, "Counting shared loci")


def _overlap_within(joint: np.ndarray, chosen: np.ndarray, members: np.ndarray) -> float:
    rows = np.flatnonzero(members[chosen])
    others = members & (np.arange(len(members)) != chosen[rows, None])
    return float(np.median(joint[rows][others])) if others.any() else np.inf


def thin_limit(genotypes: Genotypes, joint: np.ndarray, chosen: np.ndarray) -> float:
    """The overlap below which a pair is thin. Stops if whole groups are thin with each other.

    `joint` is `joint_calls(genotypes, chosen)`.
    """
    if joint.min() >= THIN_LOCI:
        return THIN_LOCI
    # Each sample's best partner sets what is usual: with many panels, most pairs are thin.
    usual = np.median(np.partition(joint, -2, axis=1)[:, -2])
    limit = max(1, min(THIN_LOCI, THIN_SHARE * usual))
    thin = joint < limit
    worst = thin.sum(axis=1).argmax()
    second = thin[worst]
    if second.sum() < 2:
        return limit
    seen_from_second = thin[second[chosen]]
    first = 2 * seen_from_second.sum(axis=0) > len(seen_from_second)
    first[chosen] = 2 * thin[:, second].sum(axis=1) > second.sum()
    first &= ~second
    if first.sum() < 2:
        return limit
    between = float(np.median(joint[first[chosen]][:, second]))
    # Samples that are merely patchy share as little among themselves as across the divide.
    if min(_overlap_within(joint, chosen, group) for group in (first, second)) < max(limit, 3 * between):
        return limit
    ours, theirs = ([genotypes.ids[row] for row in np.flatnonzero(group)] for group in (first, second))
    raise InputError(
        f"two groups of samples share almost no loci: about {between:.0f}, where {usual:,.0f} is usual. "
        f"One is {phrases.listed(ours, 3)}; the other is {phrases.listed(theirs, 3)}.",
        file=genotypes.source,
        hint="they look like different marker panels, merged. Keep the loci typed in both, "
        "or leave one group out with --exclude.",
    )
