"""`POST /columns`, which the explorer uses to parse files."""

from tests.support.clients import assert_success, get_note_codes
from tests.tables.readers.binary_files import build_xlsx

THREE_COLUMN_BODY = {"columns": {"a": [1], "b": [2], "c": [3]}}


def test_columns_returns_types_and_values_up_to_the_limit(client):
    csv_text = (
        "Marks\n\nday,who,score\n2026-03-01,Learner 1,85 %\n2026-03-02,Learner 2,\n2026-03-03,Learner 3,7 %\n"
    )
    result = assert_success(client.post("/columns?limit=2", content=csv_text))
    assert (result["row_count"], result["x"], result["y"]) == (3, "day", "score")
    assert [(column["type"], column["values"]) for column in result["columns"]] == [
        ("date", ["2026-03-01", "2026-03-02"]),
        ("text", ["Learner 1", "Learner 2"]),
        ("number", [85, None]),
    ]
    assert "rows_skipped" in get_note_codes(result)


def test_columns_returns_null_x_and_y_when_they_are_ambiguous(client):
    result = assert_success(client.post("/columns", json=THREE_COLUMN_BODY))
    assert (result["x"], result["y"]) == (None, None)


def test_columns_matches_names_case_insensitively(client):
    result = assert_success(client.post("/columns?x=C&y=a", json=THREE_COLUMN_BODY))
    assert (result["x"], result["y"]) == ("c", "a")


def test_columns_rejects_an_unknown_column_name(client):
    response = client.post("/columns?x=d", json=THREE_COLUMN_BODY)
    assert (response.status_code, response.json()["code"]) == (422, "unknown_column")
    assert "`d`" in response.json()["detail"]


def test_columns_lists_the_visible_sheets_in_order_whichever_is_read(client):
    def add_sheets(workbook):
        workbook.create_sheet("Hidden").sheet_state = "hidden"
        workbook.create_sheet("March").append([3, 4])

    workbook = build_xlsx([["x", "y"], [1, 2], [2, 4]], add_sheets)
    for query in ("", "?sheet=March"):
        assert assert_success(client.post(f"/columns{query}", content=workbook))["sheets"] == [
            "Sheet",
            "March",
        ]
    assert assert_success(client.post("/columns", json=THREE_COLUMN_BODY))["sheets"] == []
