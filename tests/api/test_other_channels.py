"""Users, preferences and records on a channel other than email."""

import csv
import io

from tests.support.caller import Caller

ADA = "/v1/users/ada"


async def refusal(stack, method, path, body=None, **params):
    answer = await stack.api.request(method, path, json=body, params=params)
    assert answer.status_code == 422, answer.text
    [error] = answer.json()["errors"]
    return error["field"], error["detail"]


async def test_addresses_are_merged_and_data_is_replaced(make_stack):
    stack = await make_stack(worker=False)

    async def put(**profile):
        user = await stack.call("PUT", ADA, profile)
        assert [user] == [await stack.get(ADA)] == await stack.items("/v1/users")
        return user["addresses"], user["data"]

    assert await put(name="Ada") == ({}, {})
    assert await put(addresses={"relay": " A1 "}, data={"a": 1}) == ({"relay": "A1"}, {"a": 1})
    assert await put(addresses={}, data={"b": [None]}) == ({"relay": "A1"}, {"b": [None]})
    assert await put(**await stack.get(ADA)) == ({"relay": "A1"}, {"b": [None]})
    assert await put(addresses={"relay": "A2"}, data=None) == ({"relay": "A2"}, {})
    assert await put(addresses={"relay": None}) == ({}, {})
    await put(addresses={"relay": "A3"})

    for profile, field, words in [
        ({"addresses": {"relay": "a\nb"}}, "addresses.relay", "one line"),
        ({"addresses": {"relay": "語" * 2000}}, "addresses.relay", "bytes"),
        ({"addresses": {"relay": 7}}, "addresses.relay", "text"),
        ({"addresses": {"relay": "A4", "fax": "1"}}, "addresses.fax", "use relay"),
        ({"addresses": {"email": "a@example.org"}}, "addresses.email", "as `email`"),
        ({"data": {"a": "x" * 8192}}, "data", "8 KiB"),
        ({"data": []}, "data", "JSON object"),
    ]:
        named, detail = await refusal(stack, "PUT", ADA, profile | {"name": "Changed"})
        assert named == field
        assert words in detail
    assert (await stack.get(ADA))["name"] == "Ada"
    assert await put() == ({"relay": "A3"}, {})
    assert await put(addresses=None) == ({}, {})

    await stack.add_type()
    assert "relay" not in await stack.prefer(inbox=False)
    field, _ = await refusal(stack, "PUT", f"{ADA}/preferences/comment", {"relay": False})
    assert field == "relay"


async def test_a_channel_that_is_set_up_has_a_switch(relayed):
    stack = relayed
    await stack.add_type(route=[{"channel": "relay"}])
    await stack.add_user(addresses={"relay": "A1"}, data={"plan": "pro"})
    path = f"{ADA}/preferences/comment"

    shown = await stack.get(path)
    assert (shown["relay"], shown["channels"]) == (True, ["inbox", "relay"])
    await stack.add_type("plain")
    assert {"toast", "relay"} & (await stack.get(f"{ADA}/preferences/plain")).keys() == {"toast"}
    assert (await stack.prefer(relay="false"))["relay"] is False
    assert (await stack.prefer(inbox=False))["relay"] is False
    for choice in ({"fax": True}, {"email": "none"}, {"relay": "often"}):
        assert [(await refusal(stack, "PUT", path, choice))[0]] == list(choice)

    key = await stack.call("POST", "/v1/keys", {"name": "app", "scopes": ["send"]})
    sender = Caller(stack.url, key["key"])
    async with sender.api:
        assert (await sender.prefer(toast=False))["relay"] is None
        assert (await sender.prefer(relay=False))["relay"] is False
        user = await sender.call("PUT", ADA, {"name": "Ada"})
        assert (user["addresses"], user["data"]) == ({}, {})
        user = await sender.call("PUT", ADA, {"addresses": {"relay": "A2"}})
        assert (user["addresses"], user["data"]) == ({"relay": "A2"}, {})

    assert (await stack.prefer(relay=None))["relay"] is True


async def test_records_name_their_channel_until_the_user_is_erased(relayed, relay):
    stack = relayed
    words = {"en": {"title": "On {{ user.data.plan.name }}{{ ' XL' if user.data.seats > 5 }}"}}
    await stack.add_type(templates=words, route=[{"channel": "relay"}, {"channel": "email"}])
    data = {"plan": {"name": "pro"}, "seats": 9}
    await stack.add_user(email=None, addresses={"relay": "Desk-1"}, data=data)
    await stack.add_user("bo")
    await stack.add_user("cy", email=None)
    await stack.prefer("cy", relay=False)
    event = await stack.notify(to=["ada", "bo", "cy"])
    await stack.settle()

    assert [item["title"] for item in (await stack.inbox())["items"]] == ["On pro XL"]
    assert sum(b"On pro XL" in request.body for request in relay.requests) == 1
    assert [message.subject for message in stack.mailbox.messages] == ["On"]
    by_relay = await stack.deliveries(channel="relay")
    assert sorted((d["user"], d["channel"]) for d in by_relay) == [
        ("ada", "relay"),
        ("bo", "relay"),
    ]
    assert (await refusal(stack, "GET", "/v1/deliveries", channel="fax"))[0] == "channel"
    providers = [(p["name"], p["channel"]) for p in await stack.items("/v1/providers")]
    assert providers == [("primary", "email"), ("relay", "relay")]
    assert [one["name"] for one in await stack.items("/v1/channels")] == ["email", "relay", "push"]

    path = f"/v1/notifications/{event}/coverage"
    coverage = await stack.get(path)
    ada, bo, cy = coverage["items"]
    assert coverage["totals"] == {"acted": 0, "seen": 0, "emailed": 1, "sent": 1, "not_reached": 1}
    assert (ada["status"], ada["emailed_at"], bo["status"]) == ("sent", None, "emailed")
    assert ada["sent_at"] and bo["sent_at"] and bo["emailed_at"]
    reasons = [(reason["channel"], reason["reason"]) for reason in cy["reasons"]]
    assert reasons == [("inbox", "unread"), ("relay", "channel_off"), ("email", "no_address")]
    sheet = await stack.api.get(path, params={"format": "csv", "status": "sent"})
    header, row = csv.reader(io.StringIO(sheet.content.decode("utf-8-sig")))
    assert (header[7:10], row[0], bool(row[9])) == (["action", "reasons", "sent_at"], "ada", True)

    test = {"user": "ada", "channel": "relay"}
    sent = await stack.call("POST", "/v1/deliveries/test", test)
    await stack.wait_for_delivery(id=sent["id"], status="sent", channel="relay", provider="relay")

    for address in ("Desk-1", "ada", "bo@example.org"):
        await stack.call("PUT", f"/v1/suppressions/{address}", channel="relay")
    assert await stack.items("/v1/suppressions") == []
    assert (await stack.api.delete("/v1/suppressions/bo@example.org")).status_code == 404
    await stack.call("PUT", "/v1/suppressions/bo@example.org")
    await stack.call("DELETE", "/v1/suppressions/bo@example.org")
    assert (await stack.api.post("/v1/deliveries/test", json=test)).status_code == 409
    assert "desk" not in str(await stack.items("/v1/audit-log")).lower()

    export = await stack.get(f"{ADA}/export")
    assert export["profile"][0]["data"] == data
    assert [row["address"] for row in export["addresses"]] == ["Desk-1"]
    assert (export["emails"], len(export["messages"])) == ([], 2)
    assert sorted(row["address"] for row in export["suppressions"]) == ["ada", "desk-1"]

    await stack.call("POST", f"{ADA}/erase")
    left = await stack.items("/v1/suppressions", channel="relay")
    assert [(row["channel"], row["address"]) for row in left] == [("relay", "bo@example.org")]
    assert await stack.sql("SELECT FROM addresses") == []
