"""A judge against people: its error, its agreement with them, and the page on which they grade."""
