"""The sizes past which a file is refused."""

FILE_BYTES = 64 * 1024 * 1024
NODES = 100_000
LEVELS = 200
SCRIPT_BYTES = 256 * 1024
SCRIPT_LOCALS = 150
SCRIPT_BLOCKS = 100
TABLE_ROWS = 500_000
# Of a sheet, counting the empty cells between its corners.
TABLE_CELLS = 20_000_000
UNPACKED_SHEET_BYTES = 512 * 1024 * 1024
# A variant of a variant of a tree has two.
BASES = 32
