"""Builders of workbooks, Parquet files and zip archives."""

import io
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from fitline.limits import MIB, Limits

KEYLESS_LIMITS = Limits(max_body_bytes=8 * MIB)
SHEET_PART = "xl/worksheets/sheet1.xml"


def save_to_bytes(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()


def build_xlsx(rows, modify=lambda workbook: None):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    modify(workbook)
    return save_to_bytes(workbook.save)


def build_xls(rows, number_format="General"):
    workbook = xlwt.Workbook()
    sheet, style = workbook.add_sheet("Sheet"), xlwt.easyxf(num_format_str=number_format)
    for row_index, row in enumerate(rows):
        for column_index, cell in enumerate(row):
            sheet.write(row_index, column_index, cell, style)
    return save_to_bytes(workbook.save)


def build_ods(rows, repeat_count=1):
    """A cell is a string, a number, None, or a dict of `TableCell` attributes."""
    workbook, sheet = OpenDocumentSpreadsheet(), Table(name="Sheet")
    for row in rows:
        table_row = TableRow(numberrowsrepeated=repeat_count**2)
        for value in row or [None]:
            table_row.addElement(_build_ods_cell(value, numbercolumnsrepeated=repeat_count))
        sheet.addElement(table_row)
    workbook.spreadsheet.addElement(sheet)
    return save_to_bytes(workbook.save)


def _build_ods_cell(value, **attributes):
    if isinstance(value, str):
        cell = TableCell(valuetype="string", **attributes)
        cell.addElement(P(text=value))
        return cell
    if isinstance(value, int | float):
        return TableCell(valuetype="float", value=value, **attributes)
    return TableCell(**(value or {}), **attributes)


def build_parquet(columns, **options):
    return save_to_bytes(lambda file: pyarrow.parquet.write_table(pa.table(columns), file, **options))


def build_zip(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def extract_zip(file):
    archive = zipfile.ZipFile(io.BytesIO(file))
    return {name: archive.read(name) for name in archive.namelist()}


def replace_in_part(file, name, old, new):
    parts = extract_zip(file)
    assert old in parts[name]
    return build_zip(parts | {name: parts[name].replace(old, new)})
