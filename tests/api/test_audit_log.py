import json

import pytest

from tests.support.caller import COMMENT

pytestmark = pytest.mark.settings(worker=False)


async def test_admin_routes_log_who_changed_what_and_no_secret(forum):
    await forum.add_type()
    await forum.add_type(urgent=True, access_url="https://example.org/check?k=hunter2")
    await forum.set_policy(enabled=False, locked=False)
    key = await forum.call("POST", "/v1/keys", {"name": "shop"})
    await forum.call("DELETE", f"/v1/keys/{key['id']}")
    await forum.call("PUT", "/v1/suppressions/ada@example.org")
    hook = await forum.call("POST", "/v1/webhooks", {"url": "https://example.org/hunter2"})
    await forum.call("PATCH", f"/v1/webhooks/{hook['id']}", {"secret": hook["secret"]})

    log = await forum.items("/v1/audit-log")

    assert [entry["summary"] for entry in reversed(log)] == [
        "Created the type comment",
        "Changed the type comment (urgent, access_url)",
        "Changed the policy of comment (enabled: no)",
        "Created the key shop (read, send)",
        "Revoked the key shop",
        "Suppressed a… at example.org",
        f"Created the webhook {hook['id']} to https://example.org",
        f"Changed the webhook {hook['id']} (secret)",
    ]
    assert {(entry["key_name"], entry["via"]) for entry in log} == {("tests", "api")}
    assert not [s for s in (key["key"], hook["secret"], "hunter2") if s in json.dumps(log)]


async def test_a_change_and_its_entry_are_stored_together_or_not_at_all(stack):
    missing = "01900000-0000-7000-8000-000000000000"
    refused = await stack.api.patch(f"/v1/webhooks/{missing}", json={"enabled": False})
    assert refused.status_code == 404
    assert await stack.items("/v1/audit-log") == []

    await stack.sql("ALTER TABLE audit_log ADD CHECK (false)")
    failed = await stack.api.put(
        "/v1/types/comment", json={"templates": COMMENT}, headers={"Connection": "close"}
    )
    assert failed.status_code == 500
    assert await stack.items("/v1/types") == []
