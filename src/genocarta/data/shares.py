"""Reading chosen alleles from whichever blocks hold them."""

import numpy as np

from genocarta.data.genotypes import Genotypes


class Shares:
    def __init__(self, genotypes: Genotypes) -> None:
        self.blocks, self.n_samples = genotypes.blocks, len(genotypes.ids)
        self._block, self._row = np.zeros((2, len(genotypes.loci)), np.intp)
        for number, block in enumerate(self.blocks):
            self._block[block.loci], self._row[block.loci] = number, np.arange(len(block.loci))

    def of(self, loci: np.ndarray, alleles: np.ndarray) -> np.ndarray:
        """As `Block.shares_of`, for `loci` that are numbered among all those read."""
        homes, rows = self._block[loci], self._row[loci]
        numbers = np.unique(homes)
        if len(numbers) == 1:
            return self.blocks[numbers[0]].shares_of(rows, alleles)
        shares = np.empty((len(loci), self.n_samples), np.float32)
        for number in numbers:
            here = homes == number
            shares[here] = self.blocks[number].shares_of(rows[here], alleles[here])
        return shares
