"""The OpenAPI document, with no server."""

from types import SimpleNamespace

import pytest

from api.app import build_app


@pytest.fixture(scope="session")
def document():
    settings = SimpleNamespace(public_url="http://127.0.0.1")
    return build_app(SimpleNamespace(settings=settings, database=None)).openapi()


def operations(document):
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            yield method.upper(), path, operation
