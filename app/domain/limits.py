"""Limits on what one import may hold. The manual states each of them."""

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
RUNS = 20_000
ITEMS = 1_000_000
REPEATS = 10_000
NAME_LENGTH = 300
