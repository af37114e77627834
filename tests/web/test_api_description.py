"""The OpenAPI description says what the server really does."""

import json

from jsonschema import validate

from tests.accounts import add_accounts, site, with_token


def test_real_failures_have_the_described_shape(sqlite_url):
    with site(sqlite_url) as client:
        described = client.get("/openapi.json").json()
        add_accounts(client, "viewer")
        viewer = with_token(client, "viewer")
        failures = {
            "401": client.get("/api/v1/leaderboard"),
            "403": client.post("/api/v1/imports", headers=viewer),
            "422": client.get("/api/v1/leaderboard?level=high", headers=viewer),
        }
    for status, response in failures.items():
        assert response.status_code == int(status)
        operation = described["paths"][response.url.path][response.request.method.lower()]
        schema = operation["responses"][status]["content"]["application/json"]["schema"]
        validate(response.json(), schema | {"components": described["components"]})
        [[scheme]] = operation["security"]
        assert described["components"]["securitySchemes"][scheme]["scheme"] == "bearer"
    assert "ValidationError" not in json.dumps(described)
    assert "security" not in described["paths"]["/s/{token}.json"]["get"]
