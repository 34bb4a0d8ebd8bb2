from functools import partial

import httpx
import pytest


@pytest.fixture(autouse=True)
def _no_certificates(monkeypatch):
    """Every server here speaks plain HTTP, and loading certificates takes longer than a check."""
    monkeypatch.setattr(httpx, "HTTPTransport", partial(httpx.HTTPTransport, verify=False))
