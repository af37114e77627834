"""Limits on what one import, and one page, may hold. The manual states each of them."""

MEGABYTE = 1024**2

UPLOAD_BYTES = 2048 * MEGABYTE
UNPACKED_BYTES = 4096 * MEGABYTE
FILES = 10_000
ARCHIVE_NESTING = 3
# Past the first 32 MB, a file may unpack to this many times its size. Only filler packs tighter than that.
EXPANSION = 900
EXPANSION_FREE_BYTES = 32 * MEGABYTE
# A ZIP file's list of members is held in memory. This is about a million of them.
ZIP_DIRECTORY_BYTES = 80 * MEGABYTE
LINE_BYTES = 32 * MEGABYTE
JSON_DOCUMENT_BYTES = 512 * MEGABYTE
LOGGED_RUN_BYTES = 128 * MEGABYTE
RUNS = 20_000
ITEMS = 1_000_000
REPEATS = 10_000
# Of one run's metric.
GRADES = 200_000
VOTES = 10_000_000
VOTED_MODELS = 2_000
NAME_LENGTH = 300
TABLE_BYTES = 1024 * MEGABYTE
TABLE_CELLS = 200_000_000
TABLE_COLUMNS = 5_000
TABLE_SCORES = 200_000
WORKBOOK_BYTES = 256 * MEGABYTE
SHEET_CELLS = 10_000_000
DOCUMENT_BYTES = 4 * MEGABYTE
DOCUMENT_CELLS = 50_000
# Far past any real score, and small enough that its cube is still a float.
LARGEST_SCORE = 1e60

# Each is tested against every other. At this number the results alone take 1.6 GB.
RANKED_RUNS = 10_000
# On all the parts of a suite, and so in an evidence file.
PAGE_RUNS = 100_000

# The same form again within this time is a double click.
DOUBLE_CLICK_SECONDS = 10
