"""The OpenAPI document, with no server. Run as a module, it prints it."""

import json
from types import SimpleNamespace

import pytest

from api.app import build_app


def build_document():
    settings = SimpleNamespace(public_url="http://127.0.0.1")
    return build_app(SimpleNamespace(settings=settings, database=None)).openapi()


@pytest.fixture(scope="session")
def document():
    return build_document()


def operations(document):
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            yield method.upper(), path, operation


if __name__ == "__main__":
    print(json.dumps(build_document()))
