"""Schemathesis against a test's own stack, with ids that are often real.

The fuzzer invents URLs that Tocsin would call. So the stack has no worker, every URL in a body is
replaced by a loopback server's, and the stack's HTTP client refuses to call any other.
"""

import asyncio
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from urllib.parse import quote
from zlib import crc32

import schemathesis
from schemathesis.config import SchemathesisConfig
from schemathesis.engine import Status, events, from_schema

from tests.support.laptop import MESSAGE, Laptop
from tests.support.stack import ENROLL_SECRET

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
]
# Methods that a path does not have say nothing about the document.
PHASES = {"examples": {}, "coverage": {"unexpected-methods": []}, "fuzzing": {}, "stateful": {}}
# It never ends, and the fuzzer reads each answer to its end.
ENDLESS = "stream_inbox"

schemathesis.serializer.alias(["application/jsonl", "text/csv"], "text/plain")


@dataclass
class Findings:
    faults: list = field(default_factory=list)
    statuses: dict = field(default_factory=lambda: defaultdict(Counter))


async def seed(stack, receiver):
    """Something of each kind, by the names that requests call it. It leaves the worker stopped."""
    receiver.status, receiver.reply = 200, b'{"allowed": []}'
    await stack.add_type(actions=MESSAGE["actions"])
    for user in ("42", "bo"):
        await stack.add_user(user)
    await stack.prefer("bo", email_mode="daily")
    await stack.call("PUT", "/v1/tenants/acme", {})
    laptop = await Laptop.enrol(stack, owner="42")
    await laptop.notify(MESSAGE | {"items": [{"name": "Firefox"}]})
    script = await laptop.fetch()
    event = await stack.notify(to=["42", "bo"])
    endpoint = await stack.call("POST", "/v1/webhooks", {"url": receiver.url})
    message = await stack.call("POST", f"/v1/webhooks/{endpoint['id']}/test")
    await stack.call("PUT", "/v1/suppressions/ada@example.org")
    real = {
        "user_id": "42",
        "user": "42",
        "tenant": "acme",
        "tenant_id": "acme",
        "type": "comment",
        "key": "comment",
        "kind": "message",
        "action": "ok",
        "address": "ada@example.org",
        "notification_id": event,
        "item": (await stack.wait_for_inbox("42"))[0]["id"],
        "delivery_id": (await stack.wait_for_delivery("42", status="sent"))["id"],
        "endpoint_id": endpoint["id"],
        "message_id": message["id"],
        "key_id": (await stack.call("POST", "/v1/keys", {"name": "spare"}))["id"],
        "host_id": laptop.id,
        "uuid": script["notification_url"].rpartition("/")[2],
        "execution_id": script["execution_id"],
        "token": laptop.token,
        "orbit_node_key": laptop.node_key,
        "enroll_secret": ENROLL_SECRET,
        "digest": (await stack.wait_for_digest("bo"))["key"],
    }
    await stack.settle()
    await stack.stop_worker()
    return real


def with_own_urls(value, own, name=""):
    if isinstance(value, dict):
        return {key: with_own_urls(child, own, str(key)) for key, child in value.items()}
    if isinstance(value, list):
        return [with_own_urls(child, own, name) for child in value]
    if isinstance(value, str) and (name.endswith("url") or "://" in value):
        return own
    return value


def _hook(real, own_url):
    def before_call(context, case, kwargs):
        case.body = with_own_urls(case.body, own_url)
        label = case.operation.label
        # By the case's content, so that a seed gives the same run.
        if crc32(ascii([case.path_parameters, case.query, case.body]).encode()) % 4 == 0:
            return
        known = real | {"user_id": "bo", "key": real["digest"]} if "/digests/" in label else real
        for name in known.keys() & (case.path_parameters or {}).keys():
            case.path_parameters[name] = quote(str(known[name]), safe="")
        for values in (case.query, case.body):
            if isinstance(values, dict):
                values.update({name: known[name] for name in known.keys() & values.keys()})

    return before_call


async def fuzz(stack, receiver, *, examples, phases, seed_number=1):
    real, strays = await seed(stack, receiver), []

    ask = stack.services.pool.ask

    async def refuse_other_hosts(method, url, *rest):
        if not url.startswith(f"{receiver.url}/"):
            strays.append(url)
            raise AssertionError("Tocsin was about to call an invented URL")
        return await ask(method, url, *rest)

    stack.services.pool.ask = refuse_other_hosts
    config = SchemathesisConfig.from_dict(
        {
            "seed": seed_number,
            "base-url": stack.url,
            "max-redirects": 0,
            "headers": {"Authorization": f"Bearer {stack.key}"},
            "checks": {"enabled": False} | {name: {"enabled": True} for name in CHECKS},
            "phases": {name: {"enabled": name in phases} | more for name, more in PHASES.items()},
            "generation": {"max-examples": examples, "database": "none", "no-shrink": True},
        }
    )
    document, findings = await stack.get("/openapi.json"), Findings()
    schema = schemathesis.openapi.from_dict(document, config=config).exclude(operation_id=ENDLESS)
    hook = schemathesis.hook(_hook(real, f"{receiver.url}/own"))
    try:
        # Deleting comes last, or the others would find nothing real.
        for part in (schema.exclude(_deletes), schema.include(_deletes)):
            await asyncio.to_thread(_run, part, findings)
    finally:
        schemathesis.hooks.unregister(hook)
    assert strays == []
    return findings


def _deletes(context):
    operation = context.operation
    return operation.method.upper() == "DELETE" or operation.path.endswith("/erase")


def _run(schema, findings):
    for event in from_schema(schema).execute():
        if isinstance(event, events.NonFatalError | events.FatalError):
            findings.faults.append(repr(getattr(event, "value", event)))
        if not isinstance(event, events.ScenarioFinished):
            continue
        for case_id, interaction in event.recorder.interactions.items():
            request, response = interaction.request, interaction.response
            if response is None:
                continue
            findings.statuses[event.label][response.status_code] += 1
            findings.faults += [
                f"{request.method} {request.uri} {request.body!r:.600}: "
                f"{check.failure_info.failure}"
                for check in event.recorder.checks.get(case_id, [])
                if check.status is Status.FAILURE
            ]
