import pytest

from tests.tables.helpers import build_json_table, capture_error, get_numbers


@pytest.mark.parametrize("code", [-1, -9, -0.99])
def test_get_fit_values_frequent_code_among_nonnegative_values_requires_missing(code):
    table = build_json_table(columns={"days": [code] * 5 + list(range(10, 31))})
    assert f"`missing={code}`" in capture_error(get_numbers, table, "days").detail


@pytest.mark.parametrize("cells", [list(range(-1, 30)) * 3, [-1] * 90 + [0, 1] * 15])
def test_get_fit_values_minus_one_on_a_scale_is_a_value(cells):
    assert get_numbers(build_json_table(columns={"v": cells}), "v") == cells


@pytest.mark.parametrize("code", [-99.99, -999, -999.25, -32768])
def test_get_fit_values_long_code_as_only_negative_value_requires_missing(code):
    table = build_json_table(columns={"flow": [120, 34_000, code, 890, 0]})
    assert f"`missing={code}`" in capture_error(get_numbers, table, "flow").detail
