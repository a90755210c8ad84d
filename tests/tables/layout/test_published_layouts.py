"""Layouts of publishers, instruments and statistical programs, with invented values."""

import pytest

from tests.tables.helpers import capture_error, get_note, get_values, read_table

EXPECTED = {"x": [1, 2, 6], "y": [5.5, 7.25, 3.5]}
ROWS = "1,5.5\n2,7.25\n6,3.5\n"
TABBED_ROWS = ROWS.replace(",", "\t")
LAYOUTS = {
    "trailing delimiters": '"x","y"\n"1","5.5",\n"2","7.25",\n"6","3.5",\n',
    "unaligned header": "x y\n   1   5.5\n   2  7.25\n   6   3.5\n",
    "group header": "Inputs,Outputs\nx,y\n" + ROWS,
    "USGS": "# USGS\n#\nagency\tx\ty\tcode\n5s\t14n\t14n\t10s\nU\t1\t5.5\tA\nU\t2\t7.25\tA\nU\t6\t3.5\tP\n",
    "USGS rating": "# //RATING\nx\ty\tSTOR\n16N\t16N\t1S\n" + TABBED_ROWS.replace("\n", "\t*\n"),
    "GISTEMP with an incomplete year": "   x     y    a    b    c\n   1   5.5    1    2    3\n"
    "   2  7.25    4    5    6\n   6   3.5**********    7\n",
    "Qualtrics": 'x,y\nHours studied?,Your mark?\n"{""ImportId"":""A""}","{""ImportId"":""B""}"\n' + ROWS,
    "plate reader": "Version,4.2\n\nDate,10/27/2026\n\n,x,y,A2\n,1,5.5,0\n,2,7.25,0\n,6,3.5,0\n",
    "GISTEMP": "Index 1951-1980\n\n       Ann\nx      y   z\n1    5.5   1\n2   7.25****\n\n"
    "       Ann\nx      y   z\n6    3.5   2\n\nDivide by 100 to get degrees.\n",
    "percent comments": "% mean 8.7 0.1\n%\n% x, y\n\n  1  5.5\n  2  7.25\n  6  3.5\n",
    "long comments": '# a remark, in "prose\n' * 300 + "x,y\n" + ROWS,
    "write.table": "x\ty\n1\t1\t5.5\n2\t2\t7.25\n3\t6\t3.5\n",
    "write.table with spaces": '"x" "y"\n"A b" 1 5.5\n"C" 2 7.25\n"D" 6 3.5\n',
    "printed frame": "            x    y\nArden GT    1 5.50\nDart 4 Door 2 7.25\nComet       6 3.50\n",
    "rounded total without a label": "area,x,y\nA,1,5.5\nB,2,7.25\nC,6,3.5\n,9.1,16.3\n",
    "rounded total": "area,x,y\nTotal,9.1,16.3\nA,1,5.5\nB,2,7.25\nC,6,3.5\n",
}


@pytest.mark.parametrize("file", LAYOUTS.values(), ids=LAYOUTS)
def test_read_file_published_layout_returns_named_columns(file):
    columns = get_values(read_table(file))
    assert {name: columns[name] for name in EXPECTED} == EXPECTED


def test_read_file_vernier_symbols_and_units_returns_full_names():
    file = "Vernier Format 2\nRun 1\nTime\tPosition\nt\tx\ns\tm\n\n" + TABBED_ROWS
    assert get_values(read_table(file)) == {"Time": EXPECTED["x"], "Position": EXPECTED["y"]}


def test_read_file_world_bank_with_empty_early_years_returns_years_as_names():
    header = ",".join(map(str, range(1960, 2012)))
    rows = "".join(f"{country}{',' * 51}{row},\n" for country, row in zip("ABC", ROWS.split(), strict=True))
    columns = get_values(
        read_table(f"Data Source,Figures,\n\nUpdated,2026-07-01,\n\nCountry,{header},\n{rows}")
    )
    assert (columns["2010"], columns["2011"]) == (EXPECTED["x"], EXPECTED["y"])


@pytest.mark.parametrize("names", [["5 mg", "10 mg"], ["2019 ", "2020 "]])
def test_read_file_quantities_or_years_over_numbers_returns_them_as_names(names):
    table = read_table("\t".join(["plot", *names]) + "\nA\t1\t2\nB\t3\t4\n")
    assert list(get_values(table)) == ["plot", *map(str.strip, names)]


@pytest.mark.parametrize(
    ("file", "options"),
    [
        ("id,mass, kg,age\n1,70,34\n2,82,51\n", {"header_line": 1}),
        ("site,depth,flow\nplace,low,high\nA,1,2\nB,3,4\n", {"header_line": 2}),
        (",Sales,Cost\nStore,2023,2024\nA,1,2\nB,3,4\n", {"header_line": 2}),
        ("Store,2023,2024\nA,1500,2200\nB,1200,3400\n", {"header": True}),
        ("400,450,500\n0.1,0.2,0.3\n0.4,0.5,0.6\n0.7,0.8,0.9\n", {"header": True}),
        ("probe,gain,offset\nA,1,2\n\ntime,oxygen\n" + ROWS, {"header_line": 4}),
        ("Spring test\n" + ROWS, {"header": False}),
    ],
)
def test_read_file_ambiguous_layout_names_required_option(file, options):
    assert list(capture_error(read_table, file).errors) == list(options)
    assert len(read_table(file, **options).rows) > 1


def test_read_file_header_line_ignores_any_preamble():
    table = read_table(
        '[log] "unclosed\n1,2\n3,4\nx~y\n' + ROWS.replace(",", "~"), header_line=4, delimiter="~"
    )
    assert get_values(table) == EXPECTED


@pytest.mark.parametrize("options", [{"header_line": 9}, {"header_line": 1, "header": False}])
def test_read_file_invalid_header_line_is_rejected(options):
    assert list(capture_error(read_table, "x,y\n" + ROWS, **options).errors) == ["header_line"]


@pytest.mark.parametrize(
    ("comment", "cell", "expected"),
    [
        ("(-99.99 missing data)", "-99.99", None),
        ("Missing months are denoted by\n# -999.", "-999.0", None),
        ("missing_value = -1", "-1", None),
        ("(-99.99 missing data;  -1 no data for #daily means in month)", "-1", None),
        ("Missing values are coded as 8888", "8888", None),
        ("missing value: 1e36", "1e+36", None),
        ("_FillValue = 255", "255", None),
        ("Missing values: 3", "3", 3),
        ("Station 999. No data are missing.", "999", 999),
    ],
)
def test_read_file_preamble_declares_missing_code_only_when_it_says_so(comment, cell, expected):
    assert get_values(read_table(f"# {comment}\nx y\n1 2\n2 {cell}\n3 4\n"))["y"] == [2, expected, 4]


def test_read_file_footer_declares_missing_code_applies_it():
    table = read_table("t,v\n1,5\n2,9999\n3,7\n4,9\n\nMissing values are coded as 9999\n")
    assert get_values(table)["v"] == [5, None, 7, 9]
    assert "The footer declares `9999` as missing." in get_note(table, "file_read")


def test_read_file_one_row_table_above_long_table_is_preamble():
    table = read_table("probe,gain,offset\nA,1,2\n\nx,y\n" + ROWS * 4)
    assert get_values(table) == {name: cells * 4 for name, cells in EXPECTED.items()}


def test_read_file_rearranged_closing_header_is_skipped():
    table = read_table(",,north\nx,y,zone\n1,5.5,1\n2,7.25,2\n6,3.5,3\nx,y,north\n")
    assert get_values(table) == EXPECTED | {"zone": [1, 2, 3]}


def test_read_file_microplate_column_numbers_are_names():
    table = read_table("Plate 1\n\n,1,2,3\nA,0.1,0.2,0.3\nB,0.4,0.5,0.6\nC,0.7,0.8,0.9\n")
    assert get_values(table)["3"] == [0.3, 0.6, 0.9]


def test_read_file_dated_row_equal_to_sum_is_kept():
    file = "note,date,cases\na,2026-03-01,1\nb,2026-03-02,2\nc,2026-03-03,3\n,2026-03-04,6\n"
    assert get_values(read_table(file))["cases"] == [1, 2, 3, 6]


def test_read_file_plain_csv_has_no_file_read_note():
    assert get_note(read_table("x,y\n" + ROWS), "file_read") is None


def test_read_file_unquoted_na_among_quoted_text_is_missing():
    file = '"region","x"\n"EU",1\nNA,2\n"NA",3\n"AS ",NA\n'
    assert get_values(read_table(file))["region"] == ["EU", None, "NA", "AS "]


def test_read_file_quoted_empty_first_cell_keeps_blank_row():
    assert get_values(read_table('a,b\nu,v\n"",\n,\nw,z\n')) == {"a": ["u", None, "w"], "b": ["v", None, "z"]}


def test_read_file_long_multiline_cell_is_read_whole():
    cell = "1; 2 3\n" * 20_000 + "end"
    assert get_values(read_table(f'x,text\n1,"{cell}"\n2,b\n'))["text"] == [cell, "b"]
