import pytest
from fastapi import FastAPI


@pytest.mark.parametrize("path", ["/docs", "/redoc"])
def test_documentation_pages_that_need_a_cdn_are_not_served(client, path):
    assert client.get(path).status_code == 404


def test_telemetry_is_disabled_even_if_providers_are_configured(client, monkeypatch):
    monkeypatch.setattr("fastapi.telemetry._asgi._unconfigured", lambda provider: False)
    assert FastAPI()._native_telemetry.enabled()
    assert not client.app._native_telemetry.enabled()
