import pytest


@pytest.fixture
def database_url(sqlite_url):
    """A suite is one document to the store, and `test_suite_storage.py` saves some in both databases."""
    return sqlite_url
