"""Read Excel workbooks, write new ones, and add columns to a copy of one."""

from yomifuda.files.xlsx.copying import write_into_copy
from yomifuda.files.xlsx.reading import read_sheet
from yomifuda.files.xlsx.writing import write_workbook

__all__ = ["read_sheet", "write_into_copy", "write_workbook"]
