"""Requests that name a tenant where it has no meaning, and programs that know of none."""

import pytest

from tests.support.tenants import digests_become


@pytest.mark.settings(worker=False)
async def test_a_tenant_in_a_request_is_never_ignored(two):
    for method, path, body in [
        ("GET", "/v1/notifications?tenant=acne", None),
        ("GET", "/v1/deliveries?tenant=acne", None),
        ("POST", "/v1/deliveries/retry", {"tenant": "acne"}),
        # She would get every other tenant's events of this topic too.
        ("PUT", "/v1/topics/news/users/ada?tenant=acme", None),
        ("PUT", "/v1/topics/news/users/ada?tenant=acme", {"watching": True}),
        ("PUT", "/v1/types/comment/policy?tenant=", {"enabled": False}),
        ("POST", "/v1/users/ada/tokens?tenant=acme", None),
        ("GET", "/v1/users/ada/inbox/count?tenant=", None),
        ("POST", "/v1/users/ada/inbox/read-all?tenant=a+b", None),
    ]:
        answer = await two.api.request(method, path, json=body)
        assert (answer.status_code, "tenant" in answer.text) == (422, True), path
    assert await two.items("/v1/users/ada/topics") == []


@pytest.mark.settings(worker=False)
async def test_a_token_is_given_for_a_body_that_says_nothing_and_not_for_an_unread_one(two):
    for body, status in [("{}", 200), ("[]", 200), ("null", 200), ('{"tenant": "acme"}', 422)]:
        headers = {"Content-Type": "text/plain"}
        answer = await two.api.post("/v1/users/ada/tokens", content=body, headers=headers)
        assert answer.status_code == status, body


async def test_templates_that_call_their_own_data_tenant_keep_their_meaning(two):
    title = "{{ tenant | default('nobody') }} {{ tenant is defined }}{% if tenant %}!{% endif %}"
    await two.add_type("rent", templates={"en": {"title": title}}, email=False)
    await two.notify("rent", data={})
    await two.notify("rent", data={"tenant": "Bo"})
    await two.wait_for_inbox(count=2)

    titles = {item["title"].lower() for item in (await two.inbox())["items"]}
    assert titles == {"nobody false", "bo true!"}


async def test_all_the_digests_of_someone_in_many_tenants_are_listed(two):
    await two.add_type(default_mode="daily")
    await two.notify(tenant="acme")
    await digests_become(two, {"acme": 1})
    # A hundred more as that one, without a workflow for each.
    await two.sql("""
        WITH copies AS (
            INSERT INTO digests (id, key, user_id, mode, key_date, due_at, tenant)
            SELECT gen_random_uuid(), key || n, user_id, mode, key_date, due_at, tenant || n
            FROM digests, generate_series(1, 100) n RETURNING id
        )
        INSERT INTO email_items SELECT (jsonb_populate_record(i, jsonb_build_object(
            'digest_id', copies.id, 'number', row_number() OVER ()
        ))).* FROM email_items i, copies RETURNING 1
    """)
    assert len(await two.items("/v1/users/ada/digests")) == 101
