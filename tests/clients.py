"""The real application, in this process."""

from fastapi.testclient import TestClient

from app.settings import Settings
from app.web.application import create_app


def client_on(database_url):
    return TestClient(create_app(Settings(database_url=database_url)), base_url="http://localhost")
