"""Corrections to stored runs. Each is recorded with who and when, and none changes a score."""
