from fitline.tables.cell_formatting import to_labels
from tests.tables.helpers import build_json_table


def test_to_labels_mixed_column_returns_strings():
    assert to_labels(build_json_table(columns={"g": [1, 2.5, "a", None, -0.0]}).columns[0]).to_pylist() == [
        "1",
        "2.5",
        "a",
        None,
        "0",
    ]
