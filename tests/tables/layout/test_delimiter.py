import csv
from random import Random

from fitline.tables.layout.delimiter import split_fields


def test_split_fields_random_line_matches_csv_module():
    random = Random(1)
    for _ in range(5000):
        delimiter = random.choice(",\t|^]\\-")
        line = "".join(random.choices([delimiter, '"', "a", " "], k=random.randint(1, 9)))
        assert split_fields(line, delimiter) == next(csv.reader([line], delimiter=delimiter)), line


def test_split_fields_long_field_leaves_csv_limit_unchanged():
    assert split_fields(f'"{"a" * 200_000}",b', ",") == ["a" * 200_000, "b"]
    assert csv.field_size_limit() == 128 * 1024
