"""A sparse document-term matrix that needs only NumPy, since the web edition has no SciPy."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
lazy from scipy import sparse

from sentlib.text.arrays import FloatArray, IntArray


@dataclass(frozen=True, eq=False)
class CountMatrix:
    """Entry i adds 1 to the cell (row[i], col[i]). The attributes have the names of SciPy's `coo_array`."""

    row: IntArray
    col: IntArray
    shape: tuple[int, int]
    data: ClassVar[np.int32] = np.int32(1)

    @classmethod
    def from_dense(cls, counts: IntArray) -> CountMatrix:
        row_count, column_count = counts.shape
        rows, columns = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), column_count)
        return cls(rows, columns, (row_count, column_count))

    def __matmul__(self, weights: FloatArray) -> FloatArray:
        """The product with a feature × class array: for each row and class, the sum of its entries' weights."""
        sums = [np.bincount(self.row, column.take(self.col), minlength=self.shape[0]) for column in weights.T]
        return np.column_stack(sums)

    def append_columns(self, other: CountMatrix) -> CountMatrix:
        """This matrix with `other` on its right."""
        row_count, column_count = self.shape
        return CountMatrix(
            np.concatenate([self.row, other.row]),
            np.concatenate([self.col, other.col + column_count]),
            (row_count, column_count + other.shape[1]),
        )

    def remove_duplicates(self) -> CountMatrix:
        """The matrix with at most one entry for each cell, so that it records presence instead of counts."""
        row_count, column_count = self.shape
        cells = self.row * column_count + self.col
        cells = np.sort(cells.astype(np.int32) if row_count * column_count < 2**31 else cells)  # 32 bits sort faster
        cells = cells.compress(np.diff(cells, prepend=-1) != 0)
        rows = cells // column_count
        return CountMatrix(rows.astype(np.intp), cells - rows * column_count, self.shape)


Blocks = Iterator[CountMatrix]  # a matrix, some rows at a time, to save memory


def stack_blocks(blocks: Blocks) -> sparse.csr_array:
    """The whole matrix in SciPy's form, with a single entry for each cell."""
    matrices = [
        sparse.coo_array((np.full(len(block.row), block.data), (block.row.astype(np.int32), block.col)), block.shape)
        .tocsc()  # this conversion makes duplicate entries adjacent without sorting
        .tocsr()
        for block in blocks
    ]
    return sparse.vstack(matrices, format="csr")
