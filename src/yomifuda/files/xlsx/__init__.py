"""Excel workbooks: read a sheet, write a new workbook, or add columns to a copy of one."""
