"""Pairwise votes: a board of ratings, and two models head to head."""
