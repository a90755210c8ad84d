"""Hold a column of labels outside the heap, as `SpooledColumns` holds numbers."""

import numpy as np
import pyarrow as pa

from fitline.analyses.inputs.analysis_input import AnalysisContext
from fitline.analyses.paging.pages import spool_columns
from fitline.tables.table import Column


class SpooledLabels:
    def __init__(self, column: Column, context: AnalysisContext) -> None:
        self._schema = column.schema
        texts = pa.nulls(len(column.numbers), pa.string()) if column.texts is None else column.texts
        filled = texts.fill_null("").cast(pa.large_string())
        _, offset_buffer, data = filled.buffers()
        offsets = np.frombuffer(offset_buffer, np.int64)[filled.offset :][: len(texts) + 1]
        has_text = texts.is_valid().to_numpy(zero_copy_only=False)
        self._cells = spool_columns([column.numbers, has_text, offsets[:-1], offsets[1:]], context)
        self._bytes = spool_columns([np.frombuffer(data or b"", np.uint8)], context)

    def read_column(self, start: int, stop: int) -> Column:
        numbers, has_text, starts, stops = self._cells.read_rows(start, stop)
        if not has_text.any():
            return Column(self._schema, numbers)
        (data,) = self._bytes.read_rows(int(starts[0]), int(stops[-1]))
        offsets = (np.append(starts, stops[-1]) - starts[0]).astype(np.int32)
        validity = np.packbits(has_text, bitorder="little")
        texts = pa.StringArray.from_buffers(len(numbers), *map(pa.py_buffer, (offsets, data, validity)))
        return Column(self._schema, numbers, texts)
