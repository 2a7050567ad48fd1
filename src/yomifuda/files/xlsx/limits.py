"""How large a workbook may be."""

# Excel's own.
MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CELL_CHARACTERS = 32_767

# Ours. Calamine holds the whole rectangle from A1 to the last value, at 32 bytes a cell.
MAX_SHEET_CELLS = 30_000_000
MAX_UNPACKED_BYTES = 1 << 30
# One row, or one part that is parsed as a tree, such as the list of sheets.
MAX_PIECE_BYTES = 32 << 20
