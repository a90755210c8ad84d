import pyarrow as pa
import pytest
from msgspec.structs import replace

from fitline.limits import MIB
from fitline.tables.readers import decoder_pool
from tests.tables.helpers import capture_error, get_values, read_table
from tests.tables.readers.binary_files import (
    KEYLESS_LIMITS,
    SHEET_PART,
    build_ods,
    build_parquet,
    build_xlsx,
    build_zip,
    replace_in_part,
)

SMALL_XLSX = build_xlsx([["x"], [1]])


def build_xlsx_with_stray_cell(row, column):
    return build_xlsx([["x"], [1]], lambda workbook: workbook.active.cell(row, column, 1))


def build_dictionary_parquet(row_count, text_length):
    texts = pa.DictionaryArray.from_arrays([0] * row_count, ["a" * text_length])
    return build_parquet({"text": texts}, compression="zstd", store_schema=False)


OVERSIZED_FILES = {
    "last cell": lambda: build_xlsx_with_stray_cell(1_048_576, 16_384),
    "stray cell": lambda: build_xlsx_with_stray_cell(10_000, 500),
    "repeated cells": lambda: build_ods([[1]], repeat_count=400),
    "repeated text": lambda: build_ods([["a" * 30_000]], repeat_count=100),
    "large part": lambda: build_zip({"xl/workbook.xml": b" " * (193 * MIB)}),
    "dictionary past memory limit": lambda: build_dictionary_parquet(20_000, 100_000),
    "dictionary past text limit": lambda: build_dictionary_parquet(340, 100_000),
    "rows": lambda: build_parquet({"x": pa.nulls(2**20 + 1, pa.int8())}),
    "cells": lambda: build_parquet({name: pa.nulls(2**20, pa.int8()) for name in "abcde"}),
}


@pytest.mark.parametrize("build", OVERSIZED_FILES.values(), ids=OVERSIZED_FILES)
def test_small_file_past_decoded_limit_is_too_large(build):
    assert capture_error(read_table, build(), KEYLESS_LIMITS).code == "too_large"


def test_keyless_row_limit_does_not_apply_with_key():
    assert len(read_table(build_parquet({"x": pa.nulls(2**20 + 1, pa.int8())})).rows) == 2**20 + 1


def test_file_past_cpu_limit_is_too_large():
    file = replace_in_part(SMALL_XLSX, SHEET_PART, b"</sheetData>", b"<row/>" * 2_000_000 + b"</sheetData>")
    assert (
        "CPU time" in capture_error(read_table, file, replace(KEYLESS_LIMITS, max_work_seconds=0.002)).detail
    )


def test_process_is_reused_until_it_exits_or_rejects_a_file():
    decoder_pool.stop_idle_processes()
    read_table(SMALL_XLSX)
    (first,) = decoder_pool.idle_processes
    read_table(build_parquet({"x": [1]}))
    assert decoder_pool.idle_processes == [first]
    first.kill()
    first.wait()
    assert get_values(read_table(SMALL_XLSX)) == {"x": [1]}
    (second,) = decoder_pool.idle_processes
    assert capture_error(read_table, OVERSIZED_FILES["stray cell"](), KEYLESS_LIMITS).code == "too_large"
    assert second.poll() is not None
    assert get_values(read_table(SMALL_XLSX)) == {"x": [1]}


def test_process_exits_when_stdin_closes():
    read_table(SMALL_XLSX)
    with decoder_pool.idle_processes.pop() as process:
        process.stdin.close()
        assert process.wait(30) == 0
