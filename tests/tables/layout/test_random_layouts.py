from random import Random

from fitline.errors import FitlineError
from tests.tables.helpers import get_values, read_table
from tests.tables.layout.random_files import generate_table, write_file

FILE_COUNT = 400


def count_accepted_files(seeds, sets_header_line):
    """Assert that every accepted file gives the table that was written."""
    accepted_count = 0
    for seed in seeds:
        random = Random(seed)
        expected = generate_table(random)
        text, header_line = write_file(random, expected)
        try:
            table = read_table(text, header_line=header_line if sets_header_line else None)
        except FitlineError:
            continue
        assert get_values(table) == expected, f"seed {seed}:\n{text}"
        accepted_count += 1
    return accepted_count


def test_read_file_random_layout_returns_written_table_or_rejects_few():
    assert count_accepted_files(range(FILE_COUNT), sets_header_line=False) >= 0.95 * FILE_COUNT


def test_read_file_random_layout_with_header_line_returns_written_table():
    seeds = range(FILE_COUNT, FILE_COUNT + 100)
    assert count_accepted_files(seeds, sets_header_line=True) == len(seeds)
