"""Votes on their way into the store."""
