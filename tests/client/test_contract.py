"""The client's calls and types, held against the OpenAPI document."""

import inspect
import re
import subprocess
import sys
from dataclasses import is_dataclass
from datetime import date, datetime, time
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints, is_typeddict

import pytest
import tocsin_client
from tocsin_client import Tocsin, inputs, results
from tocsin_client.calls import listing, operation
from tocsin_client.wire import api_names

from api.reference.glossary import resolved
from tests.support.openapi import operations

METHODS = {
    name: method
    for name, method in inspect.getmembers_static(Tocsin)
    if isinstance(method, operation | listing)
}
JSON_TYPES = {
    str: "string",
    int: "integer",
    bool: "boolean",
    dict: "object",
    list: "array",
    datetime: "string",
    date: "string",
    time: "string",
}
# What a result leaves out on purpose, or gives with another nullability.
APART = {
    results.Coverage: {"items", "next", "totals", "answers", "snoozed"},
    results.Preference: {"switches"},
    results.Problem: {"type"},
    results.PushSubscriptions: {"next", "is_theirs"},
    **{
        tagged: {"etag"}
        for tagged in (results.NotificationType, results.Brand, results.Layout, results.Tenant)
    },
}


def call_of(name):
    describe = getattr(Tocsin, name)
    parameters = inspect.signature(describe).parameters.values()
    needed = [p for p in parameters if p.default is p.empty and p.kind is not p.VAR_KEYWORD]
    return describe(*["ID.csv" if p.name == "source" else "ID" for p in needed])


def hold(shape, schema, schemas, place):
    if shape is Any:
        return
    options = schema.get("anyOf", [schema])
    assert isinstance(shape, UnionType) == ({"type": "null"} in options), f"{place}: null"
    shape = get_args(shape)[0] if isinstance(shape, UnionType) else shape
    schema = resolved(options[0], schemas)
    if is_dataclass(shape):
        fields, apart = api_names(get_type_hints(shape)), APART.get(shape, set())
        assert fields.keys() - apart == schema["properties"].keys() - apart, place
        for name in fields.keys() - apart:
            hold(fields[name], schema["properties"][name], schemas, f"{place}.{name}")
        return
    assert schema["type"] == JSON_TYPES[get_origin(shape) or shape], place
    assert (shape is datetime) == (schema.get("format") == "date-time"), place
    if get_origin(shape) is list:
        hold(get_args(shape)[0], schema["items"], schemas, place)


@pytest.mark.parametrize("name", METHODS)
def test_method_makes_a_documented_call_and_types_its_answer(name, document):
    call, schemas = call_of(name), document["components"]["schemas"]
    [found] = [
        operation
        for method, path, operation in operations(document)
        if (method, re.sub(r"{\w+}", "ID", path)) == (call.method, call.path)
    ]
    assert call.query.keys() <= {parameter["name"] for parameter in found.get("parameters", [])}
    # Some bodies are passed on as they were given.
    if isinstance(call.json, dict):
        body = found["requestBody"]["content"]["application/json"]["schema"]
        body = resolved(body.get("anyOf", [body])[0], schemas)
        assert call.json.keys() <= body["properties"].keys()

    answer = found["responses"][min(found["responses"])].get("content", {})
    schema = answer.get("application/json", {}).get("schema", {})
    # The client's types are those for a key that may read.
    schema = resolved(schema.get("anyOf", [schema])[0], schemas)
    if call.shape is NoneType:
        assert not schema.get("properties")
    elif isinstance(METHODS[name], listing):
        hold(list[call.shape], schema["properties"]["items"], schemas, name)
    else:
        hold(call.shape, schema["properties"][call.pick] if call.pick else schema, schemas, name)


def test_inputs_have_the_fields_of_their_requests(document):
    schemas = document["components"]["schemas"]
    hold(results.Problem, schemas["Problem"], schemas, "Problem")
    actions = schemas["TypeIn"]["properties"]["actions"]["items"]
    others = {"EventDetails": schemas["NewEvent"], "Action": resolved(actions, schemas)}
    others |= {"TypeSpec": schemas["TypeIn"], "Profile": schemas["UserIn"]}
    others |= {"LayoutFields": schemas["LayoutIn"], "TenantFields": schemas["TenantIn"]}
    # What a method takes by position, or sets by another method.
    elsewhere = {"EventDetails": {"type", "to"}, "TypeSpec": {"key", "policy"}, "Profile": {"id"}}
    elsewhere |= {"LayoutFields": {"key"}, "TenantFields": {"id"}}
    for name, given in inspect.getmembers(inputs, is_typeddict):
        schema = others.get(name) or schemas[name]
        positional = elsewhere.get(name, set())
        assert (
            api_names(given.__annotations__).keys() | positional == schema["properties"].keys()
        ), name
        assert given.__required_keys__ == set(schema.get("required", [])) - positional, name


def test_client_imports_nothing_but_httpx_and_the_standard_library():
    script = (
        "import sys, httpx; before = set(sys.modules); import tocsin_client;"
        "print(*{m.partition('.')[0] for m in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    folder = Path(tocsin_client.__file__).parents[1]
    output = subprocess.check_output([sys.executable, "-c", script], cwd=folder, text=True)
    assert output.split() == ["tocsin_client"]
