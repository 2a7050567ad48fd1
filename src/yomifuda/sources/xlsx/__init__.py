"""Read Excel workbooks, write new ones, and add columns to a copy of one."""

from yomifuda.sources.xlsx.copying import write_into_copy
from yomifuda.sources.xlsx.reading import read_sheet
from yomifuda.sources.xlsx.writing import write_workbook

__all__ = ["read_sheet", "write_into_copy", "write_workbook"]
