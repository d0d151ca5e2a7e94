from datetime import UTC, datetime, timedelta

import pytest

from tests.support.laptop import Laptop

APPS = [{"name": "Firefox", "icon_url": "https://example.org/f.png"}, {"name": "Zoom"}]
MINUTE = timedelta(minutes=1)


@pytest.fixture
async def uuid(mac, receiver):
    return await mac.notify({"items": APPS, "webhook_url": f"{receiver.url}/install"}, "patch")


async def show(stack, mac):
    """Displays the next toast. Gives the time left as it is worded, and the ids of the actions."""
    view = await mac.view(await mac.run())
    return view["description"].split("**")[1], [action["id"] for action in view["actions"]]


async def deadline(mac, uuid):
    return datetime.fromisoformat((await mac.row(uuid))["state"]["install_at"])


async def set_status(stack, uuid, name, status):
    await stack.call("PUT", f"/v1/end-user-notifications/{uuid}/items/{name}", {"status": status})


async def test_an_ignored_notice_is_followed_by_the_reminder_and_then_the_update(
    stack, mac, receiver
):
    payload = {"items": APPS, "webhook_url": receiver.url}
    uuid = await mac.notify(payload, "patch", expires_at=(datetime.now(UTC) + MINUTE).isoformat())
    assert await show(stack, mac) == ("1 hour", ["remind", "update_now"])
    displayed_at = datetime.fromisoformat((await mac.row(uuid))["displayed_at"])
    assert await deadline(mac, uuid) == displayed_at + 60 * MINUTE
    assert (await mac.press(uuid, "remind")).status_code == 200
    await set_status(stack, uuid, "Zoom", "installed")

    await stack.stop_worker()
    await stack.start_worker()
    await stack.skip_to(displayed_at + 54 * MINUTE)
    assert await mac.poll() == []
    await stack.skip_to(displayed_at + 55.1 * MINUTE)
    assert await show(stack, mac) == ("5 minutes", ["dismiss", "update_now"])
    assert [item["name"] for item in (await mac.view(uuid))["items"]] == ["Firefox"]
    assert receiver.requests == []

    await stack.skip(5.1 * MINUTE, "toast:")
    [request] = await receiver.wait_for()
    event = request.verify((await stack.get("/v1/signing-secret"))["secret"])
    assert (event["type"], event["data"]["cause"]) == ("patch.install", "deadline")
    assert (event["data"]["items"], event["data"]["hardware_uuid"]) == (APPS[:1], "uuid-mac")
    row = await mac.row(uuid)
    assert (row["status"], row["attempt_count"]) == ("acted", 2)


async def test_update_now_installs_once_and_shows_each_items_progress(stack, mac, uuid, receiver):
    await mac.run()
    for _ in range(2):
        view = (await mac.press(uuid, "update_now")).json()
        assert [action["id"] for action in view["actions"]] == ["dismiss"]
    await set_status(stack, uuid, "Firefox", "installing")
    assert [i["status"] for i in (await mac.view(uuid))["items"]] == ["installing", "pending"]

    await stack.skip(120 * MINUTE, "toast:")

    [request] = await receiver.wait_for()
    assert (request.event["data"]["cause"], request.event["data"]["items"]) == ("update_now", APPS)
    assert await mac.poll() == []


async def test_nothing_is_enforced_without_a_confirmed_display(stack, mac, uuid, receiver):
    await mac.run(41)
    await mac.view(uuid)
    await stack.skip(180 * MINUTE)

    assert await mac.standing(uuid) == ("dispatched", "screen_locked")
    assert "install_at" not in (await mac.row(uuid))["state"]
    assert receiver.requests == []


async def test_a_laptop_that_was_away_over_the_deadline_gets_a_fresh_hour(
    stack, mac, uuid, receiver
):
    await mac.run()
    first = await deadline(mac, uuid)
    await stack.skip_to(first + MINUTE)

    assert await show(stack, mac) == ("1 hour", ["remind", "update_now"])
    assert await deadline(mac, uuid) >= first + 60 * MINUTE
    assert receiver.requests == []


async def test_a_laptop_that_is_offline_at_the_deadline_starts_over(stack, mac, uuid, receiver):
    await mac.run()
    await stack.skip(55.1 * MINUTE)
    assert (await show(stack, mac))[0] == "5 minutes"
    await stack.sql("UPDATE hosts SET seen_at = now() - interval '4 minutes'")
    await stack.skip(5.1 * MINUTE)

    assert (await show(stack, mac))[0] == "1 hour"
    assert receiver.requests == []


async def test_no_reminder_comes_once_every_app_is_updated(stack, mac, uuid, receiver):
    await mac.run()
    for app in APPS:
        await set_status(stack, uuid, app["name"], "installed")
    await stack.skip(61 * MINUTE)

    row = await mac.row(uuid)
    assert (row["status"], row["attempt_count"], receiver.requests) == ("acted", 1, [])


@pytest.mark.settings(worker=False)
async def test_only_an_admin_key_names_a_webhook_url(stack, mac, uuid, receiver):
    key = (await stack.call("POST", "/v1/keys", {"name": "app"}))["key"]
    headers, plain = {"Authorization": f"Bearer {key}"}, {"items": APPS}
    calling = plain | {"webhook_url": receiver.url}

    for path, body, status in [
        (f"/v1/hosts/{mac.id}/notifications", {"kind": "patch", "payload": plain}, 202),
        (f"/v1/hosts/{mac.id}/notifications", {"kind": "patch", "payload": calling}, 403),
        (f"/v1/end-user-notifications/{uuid}/redispatch", {"payload": calling}, 403),
    ]:
        assert (await stack.api.post(path, json=body, headers=headers)).status_code == status


async def test_a_patch_has_its_own_period_and_words_and_the_feed_names_it(stack, mac):
    wording = {"description": {"en": "It restarts **{when}**.", "de": "Neustart {when}."}}
    payload = {"items": APPS, "notice": "PT90M", "wording": wording | {"button": "Restart now"}}
    worded = [{"wording": {"description": "Soon"}}, {"wording": {"title": "Restart {when}"}}]
    for bad in ({"notice": "PT5M"}, {"notice": "PT10M1S"}, *worded):
        body = {"kind": "patch", "payload": payload | bad}
        refusal = await stack.api.post(f"/v1/hosts/{mac.id}/notifications", json=body)
        assert (refusal.status_code, f"payload.{next(iter(bad))}" in refusal.text) == (422, True)
    uuid = await mac.notify(payload, "patch")
    assert (await show(stack, mac))[0] == "in 90 minutes"
    assert (await mac.view(uuid))["actions"][1]["label"] == "Restart now"
    displayed_at = datetime.fromisoformat((await mac.row(uuid))["displayed_at"])
    assert await deadline(mac, uuid) == displayed_at + 90 * MINUTE

    # The reminder finds the host busy, when the toast has had a script already.
    await mac.notify({"items": APPS[:1], "notice": "P1D"}, "patch")
    await stack.skip(85.1 * MINUTE, f"toast:{uuid}")
    assert (await show(stack, mac))[0] == "in 1 day"
    assert (await show(stack, mac))[0] == "in 5 minutes"
    busy = "the laptop was busy with another toast"
    assert [(entry["text"], bool(entry["execution_id"])) for entry in await mac.feed()] == [
        ("Warned 90 minutes before updating Firefox and Zoom on mac.", True),
        (f"Had to wait to warn before updating Firefox and Zoom on mac: {busy}.", False),
        ("Warned 1 day before updating Firefox on mac.", True),
        ("Warned 5 minutes before updating Firefox and Zoom on mac.", True),
    ]


async def test_toasts_are_listed_and_a_cancelled_patch_installs_nothing(stack, mac, uuid, receiver):
    async def listed(**filters):
        return [row["uuid"] for row in await stack.items("/v1/end-user-notifications", **filters)]

    await mac.run()
    await stack.skip(55.1 * MINUTE)
    await mac.run()
    await stack.add_user()
    other = await Laptop.enrol(stack, "other", owner="ada")
    message = await other.notify()
    assert await listed() == [message, uuid]
    assert await listed(kind="patch", status="displayed") == [uuid]
    assert (await listed(owner="ada"), await listed(status="failed")) == ([message], [])
    first = await stack.get("/v1/end-user-notifications", limit=1)
    assert await listed(cursor=first["next"]) == [uuid]
    assert (await stack.api.get("/v1/end-user-notifications?status=shown")).status_code == 422

    for _ in range(2):
        await stack.call("DELETE", f"/v1/end-user-notifications/{uuid}")
    assert (await mac.view(uuid))["title"] == "This notification is no longer available."
    assert (await mac.press(uuid, "update_now")).status_code == 422
    await other.press(await other.run())
    await stack.skip(120 * MINUTE, "toast:")

    assert await mac.standing(uuid) == ("expired", "cancelled")
    assert (await mac.poll(), receiver.requests) == ([], [])
    assert (await stack.api.delete(f"/v1/end-user-notifications/{message}")).status_code == 409
