"""The OpenAPI document is complete, and the server does as it says."""

import os

import pytest
from jsonschema import Draft202012Validator
from schemathesis.openapi import from_dict

from tests.support.fuzzing import fuzz
from tests.support.openapi import operations
from tests.support.receiver import Receiver

# For a long run: FUZZ_EXAMPLES=200 FUZZ_SEED=7 pytest tests/openapi -k fuzzer
FUZZ_EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 2))
FUZZ_SEED = int(os.environ.get("FUZZ_SEED", 1))
FUZZ_PHASES = ["examples", "coverage", "fuzzing"] if FUZZ_EXAMPLES > 2 else ["fuzzing"]
SIGNED_BY_PROVIDERS = {
    "/v1/webhooks/resend",
    "/v1/channels/{name}/callback",
    "/v1/fleet/failing-policies",
}


def test_document_is_valid_openapi(document):
    from_dict(document).validate()
    ids = [operation["operationId"] for _, _, operation in operations(document)]
    assert len(ids) == len(set(ids))


def test_schemas_have_names_that_suit_a_generated_client(document):
    # Two classes of one name would each be named after its module.
    assert [name for name in document["components"]["schemas"] if "__" in name or "-" in name] == []


def test_every_operation_is_described_with_examples_that_fit(document):
    for _, path, operation in operations(document):
        name, responses = operation["operationId"], operation["responses"]
        assert operation.get("description", "").partition("\n")[0], f"{name} needs a docstring"
        for part in (operation.get("requestBody", {}), responses[min(responses)]):
            for media in part.get("content", {}).values():
                schema = media["schema"] | {"components": document["components"]}
                checker = Draft202012Validator.FORMAT_CHECKER
                Draft202012Validator(schema, format_checker=checker).validate(media["example"])
        for status, response in responses.items():
            if status >= "400" and not path.startswith("/api/"):
                assert [*response["content"]] == ["application/problem+json"], name


@pytest.mark.settings(worker=False)
async def test_each_operation_needs_exactly_the_scopes_that_it_lists(stack, document):
    keys = {}
    for scopes in (["send"], ["read"], ["send", "read"]):
        made = await stack.call("POST", "/v1/keys", {"name": "k", "scopes": scopes})
        keys[made["key"]] = set(scopes)
    for method, path, operation in operations(document):
        needed = operation.get("security", [{}])[0].get("apiKey")
        assert needed or not path.startswith("/v1/") or path in SIGNED_BY_PROVIDERS
        given = [p for p in operation.get("parameters", []) if p["required"]]
        url = path.format_map({p["name"]: p["schema"]["examples"][0] for p in given})
        for key, scopes in keys.items() if needed else ():
            reply = await stack.api.request(method, url, headers={"Authorization": f"Bearer {key}"})
            assert (reply.status_code != 403) == (set(needed) <= scopes), (method, path, scopes)


async def test_fuzzer_finds_no_server_error_or_mismatch(stack, document):
    async with Receiver() as receiver:
        found = await fuzz(
            stack, receiver, examples=FUZZ_EXAMPLES, phases=FUZZ_PHASES, seed_number=FUZZ_SEED
        )
    assert not found.faults, "\n\n".join(found.faults[:10])
    # It reached every operation but the stream, and got past the checks of most.
    assert len(found.statuses) == len([*operations(document)]) - 1
    assert sum(min(statuses) < 300 for statuses in found.statuses.values()) > 50
