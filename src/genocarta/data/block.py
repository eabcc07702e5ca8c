"""What every block of loci offers, however it stores its calls.

A call is a *share* of each allele: copies over ploidy. Methods sum these operations over blocks and
never ask which kind they hold.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, Protocol, Self

import numpy as np

if TYPE_CHECKING:
    from genocarta.data.dense import DenseBlock

#: Vectors that `gram_times` multiplies at once.
BLOCK_VECTORS = 16
#: The planes of `zygosity`.
NO_DIPLOID_CALL, ONE_COPY, TWO_COPIES = range(3)

#: Given `rows`, adds to an array of shape (2, rows, samples). Entries (i, j) and (j, i) then add up to the
#: loci called in both, and to the share of alleles that the two do not have in common at those loci.
Mismatches = Callable[[slice, np.ndarray], None]
#: With p and q the shares in i and j, and sums over alleles: the sum of (p - q)^2 / 2; 1 - the sum of p^2;
#: that over (i's copies - 1), or 0 for one copy; and p of the counted allele.
PairTerm = Literal["squared difference", "diversity", "sampling noise", "presence"]


@dataclass(frozen=True, kw_only=True, eq=False)
class AlleleCounts:
    """Totals over the called samples, one entry for every allele of every locus in a block."""

    locus: np.ndarray  #: Position of the allele's locus in the block.
    called: np.ndarray  #: Samples called at that locus.
    carriers: np.ndarray  #: Samples with a share above zero.
    total: np.ndarray  #: Sum of the shares.
    squares: np.ndarray  #: Sum of the squared shares.

    @cached_property
    def frequency(self) -> np.ndarray:
        return self.total / np.maximum(self.called, 1)

    @property
    def variance(self) -> np.ndarray:
        """Sample variance of the shares; exactly zero where they do not vary."""
        spread = self.squares - self.total * self.frequency
        return np.where(spread > 1e-12 * self.squares, spread, 0) / np.maximum(self.called - 1, 1)


class Columns(Protocol):
    """A block standardised into a matrix Z of shape (samples, columns), with 0 for a missing call.

    Column c stands for entry c of the block's `counts`; a packed block leaves out the second alleles.
    """

    @property
    def factor(self) -> np.ndarray:
        """What each column's deviations in share are multiplied by."""

    def __len__(self) -> int:
        """The number of columns."""

    def to_array(self, columns: slice, missing: float = 0) -> np.ndarray:
        """Those columns as float32 rows; shape (columns, samples)."""

    def gram_times(self, vectors: np.ndarray) -> np.ndarray:
        """Z Z' `vectors`, for float32 `vectors` of shape (samples, BLOCK_VECTORS)."""

    def transposed_times(self, vectors: np.ndarray) -> np.ndarray:
        """Z' `vectors`, for the same `vectors`."""

    def squares(self) -> np.ndarray:
        """The diagonal of Z Z'."""


class Block(Protocol):
    @property
    def loci(self) -> np.ndarray:
        """Which rows of the data set's `Loci` this block holds."""

    def counts(self) -> AlleleCounts: ...

    def calls(self) -> np.ndarray:
        """Loci called in each sample."""

    def joint_calls(self, chosen: np.ndarray) -> np.ndarray:
        """Loci called both in each chosen sample and in each sample; shape (chosen, samples)."""

    def mismatches(self) -> Mismatches: ...

    def shares_of(self, loci: np.ndarray, alleles: np.ndarray) -> np.ndarray:
        """float32 (len(loci), samples), with NaN for no call.

        `loci` are positions in the block. `alleles` count from 0 at each; -1 is one that nobody has.
        """

    def zygosity(self) -> np.ndarray:
        """Bit planes, laid out as in `kernels.planes`, of where a sample has no, one or both copies.

        The planes are NO_DIPLOID_CALL, ONE_COPY and TWO_COPIES of an allele. A locus with two alleles is
        one bit, and a locus with more has a bit for each.
        """

    def pair_sums(self, term: PairTerm) -> np.ndarray:
        """The term for samples i and j, summed over the loci called in both; shape (i, j)."""

    def standardised(self, centre: np.ndarray, weight: np.ndarray) -> Columns:
        """Columns with Z Z' = the sum over alleles of weight (share - centre)(share - centre)'.

        Both arguments follow the order of `counts`.
        """

    def subset(self, *, samples: np.ndarray | None = None, loci: np.ndarray | None = None) -> Self:
        """The block with only these positions, given as integer arrays."""

    def pooled(self, labels: np.ndarray, *, haploid: bool) -> "DenseBlock":
        """A column for each labelled group, with its members' copies: one a call, if they are `haploid`."""

    def to_dense(self) -> "DenseBlock": ...
