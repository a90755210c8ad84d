import numpy as np

from fitline.tables.operations import concatenate_tables, take_rows
from tests.tables.helpers import build_json_table, get_numbers, get_values


def test_take_rows_of_concatenated_tables_keeps_row_numbers():
    table = concatenate_tables([build_json_table(x=[1, 2], y=[3, 4]), build_json_table(x=[5, "a"], y=[7, 8])])
    for selection in (np.array([False, True, False, True]), slice(1, None, 2), np.array([1, 3])):
        assert get_values(take_rows(table, selection)) == {"x": [2, "a"], "y": [4, 8]}
    assert take_rows(table, slice(1, 3)).rows.tolist() == [2, 1]
    assert get_numbers(take_rows(table, slice(0, 3)), "x") == [1, 2, 5]
