"""Runs in, view models out. One view feeds the page, the chart, the JSON, the exports and the share."""
