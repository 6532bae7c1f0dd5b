"""CountMatrix agrees with dense NumPy arithmetic."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from sentlib.text.count_matrix import CountMatrix, stack_blocks

COUNTS = arrays(np.int64, array_shapes(min_dims=2, max_dims=2), elements=st.integers(0, 3))


def to_dense(*blocks):
    return stack_blocks(iter(blocks)).toarray().tolist()


@given(COUNTS)
def test_every_operation_agrees_with_a_dense_array(counts):
    matrix, weights = CountMatrix.from_dense(counts), np.arange(3.0 * counts.shape[1]).reshape(-1, 3)
    assert (matrix @ weights).tolist() == (counts @ weights).tolist()
    assert to_dense(matrix, matrix) == np.vstack([counts, counts]).tolist()
    assert to_dense(matrix.append_columns(matrix)) == np.hstack([counts, counts]).tolist()
    assert to_dense(matrix.remove_duplicates()) == counts.clip(max=1).tolist()


def test_remove_duplicates_handles_more_cells_than_32_bits_can_index():
    last = 99_999
    matrix = CountMatrix(np.array([last, 0, last]), np.array([last, 1, last], dtype=np.int32), (last + 1, last + 1))
    distinct = matrix.remove_duplicates()
    assert (distinct.row.tolist(), distinct.col.tolist()) == ([0, last], [1, last])
