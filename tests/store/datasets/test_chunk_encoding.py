"""Later releases must read the stored format, so the expected bytes are literal."""

import struct

import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from fitline.store.datasets import chunk_encoding as encoding
from tests.support.datasets import create_dataset


def test_stored_dataset_matches_documented_format(authenticated_client, database):
    dataset = create_dataset(
        authenticated_client, {"columns": {"x": [0.5, 7, 2], "y": [1, 7, 0.1]}, "units": {"x": "h"}}
    )
    authenticated_client.delete(f"{dataset}/rows/2")
    with database.begin_read() as connection:
        execute = connection.exec_driver_sql
        assert execute("SELECT runs FROM chunks").scalar() == struct.pack("<4q", 1, 1, 3, 3)
        assert execute("SELECT numbers FROM cells WHERE position = 1").scalar() == struct.pack("<2d", 1, 0.1)
        statistics_json, schema_json = execute("SELECT sums, outline FROM datasets").one()
    assert statistics_json == (
        '{"n":2,"dropped_rows":0,"bad_rows":0,"range_x":[0.5,2.0],"range_y":[0.1,1.0],'
        '"products":["2","5/2","11/10","17/4","7/10","101/100"]}'
    )
    assert schema_json == (
        '{"headings":[{"name":"x","type":"number","unit":"h","unsettled":null,"empty":false,'
        '"cell_format":{"has_fractions":true}},'
        '{"name":"y","type":"number","unit":null,"unsettled":null,"empty":false,'
        '"cell_format":{"has_fractions":true}}],'
        '"roles":{"x":"x","y":"y","weights":null},"origins":{},"notes":[],'
        '"is_origin_given":{},"formula":null,"has_cell_formats":true}'
    )


@given(st.sets(st.integers(1, 40), min_size=1), st.integers(0, 2**52))
def test_encode_rows_with_gaps_round_trips(numbers, offset):
    rows = np.array(sorted(numbers)) + offset
    assert encoding.decode_rows(encoding.encode_rows(rows)).tolist() == rows.tolist()


def test_encode_texts_of_slice_omits_bytes_outside_slice():
    encoded = encoding.encode_texts(pa.array(["Q" * 99, "text", None, "Z" * 99])[1:3])
    assert encoding.decode_texts(encoded).to_pylist() == ["text", None]
    assert b"QQ" not in encoded
    assert b"ZZ" not in encoded
