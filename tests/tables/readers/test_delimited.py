import pytest

from fitline.limits import Limits
from fitline.tables.readers.delimited import read_cells


@pytest.mark.parametrize("repeat_count", [1, 1000], ids=["short", "long"])
@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("é, 1 \r\n", ["é", " 1 "]),
        ('"a,b","c""d"\r', ["a,b", 'c"d']),
        ('"",  \n', [None, None]),
        ('a"b,c\\\n', ['a"b', "c\\"]),
        ('"a"b,c\n', ["ab", "c"]),
        ('"a\nb",c\n', ["a\nb", "c"]),
    ],
)
def test_read_cells_at_any_text_length_returns_the_same_cells(line, expected, repeat_count):
    cells = read_cells((line * repeat_count).encode(), ",", 2, Limits())

    assert [list(row.values()) for row in cells.to_pylist()] == [expected] * repeat_count
