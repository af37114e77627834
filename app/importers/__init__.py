"""Files in, parsed runs out: one module or package for each format, listed in `formats.py`."""
