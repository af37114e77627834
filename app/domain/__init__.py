"""The vocabulary that every layer shares: runs, items, conditions, notices and errors."""
