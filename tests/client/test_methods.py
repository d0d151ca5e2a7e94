"""The client against the real stack."""

import asyncio
import pickle
from datetime import UTC, date, datetime, time, timedelta

import pytest
from tocsin_client import (
    AsyncTocsin,
    Conflict,
    Forbidden,
    Invalid,
    Misuse,
    NotFound,
    Tocsin,
    Unauthorized,
)

from tests.support.laptop import MESSAGE, Laptop

no_worker = pytest.mark.settings(worker=False)


async def every(items):
    return [item async for item in items]


async def test_event_is_followed_from_posting_to_withdrawal(forum, tocsin):
    await tocsin.put_type(
        "policy",
        templates={"en": {"title": "Read {{ name }}"}},
        email=True,
        route=[{"channel": "email"}],
        acknowledge={"within": timedelta(days=2, seconds=30)},
    )
    rehearsal = await tocsin.dry_run("policy", ["ada", "nobody"], data={"name": "the rules"})
    assert (rehearsal.recipients, rehearsal.reached) == (2, 1)
    sent = await tocsin.notify("policy", "ada", data={"name": "the rules"})
    await forum.wait_for_delivery(status="sent")

    event = await tocsin.get_notification(sent.id)
    assert event.deadline - event.send_at == timedelta(days=2, seconds=30)
    assert event.counts["email"] == {"sent": 1}
    [delivery] = await every(tocsin.deliveries(notification_id=sent.id, status="sent"))
    assert await tocsin.get_delivery(delivery.id) == delivery
    with pytest.raises(Conflict):
        await tocsin.retry_delivery(delivery.id)
    [item] = (await tocsin.inbox("ada")).items
    assert (item.title, item.read_at) == ("Read the rules", None)
    assert await tocsin.mark_read("ada", item.id) == 0
    assert await tocsin.mark_unread("ada", item.id) == 1
    assert await tocsin.archive("ada", item.id) == 0
    [archived] = await every(tocsin.inbox_items("ada", archived=True, type=[item.type, "other"]))
    assert await tocsin.unarchive("ada", archived.id) == 1
    assert await tocsin.mark_group_read("ada", "another") == 1
    assert await tocsin.unread_count("ada", type="other") == 0
    assert (await tocsin.inbox("ada", unread=False)).items == []
    assert await tocsin.answer("ada", item.id, item.actions[0].id) == 0
    assert (await tocsin.coverage(sent.id)).totals.acted == 1
    assert [r.user for r in await every(tocsin.recipients(sent.id))] == ["ada"]
    assert await every(tocsin.recipients(sent.id, status=["seen", "not_reached"])) == []
    [story] = await every(tocsin.user_timeline("ada"))
    assert story.decisions == await every(tocsin.timeline(sent.id, user="ada")) != []

    assert await tocsin.withdraw(sent.id) is None
    assert await every(tocsin.inbox_items("ada")) == []
    assert (await tocsin.export_user("ada"))["profile"][0]["email"] == "ada@example.org"
    assert (await tocsin.erase_user("ada"))["users"] == 1


async def test_digest_is_listed_and_sent_early(forum, tocsin):
    await tocsin.put_preference("ada", "comment", email_mode="daily")
    await tocsin.subscribe("news/all", "ada")
    await tocsin.notify("comment", topic="news/all", data={"who": "Bo"})
    await forum.wait_for_digest()

    [digest] = await every(tocsin.user_digests("ada"))
    assert await every(tocsin.digests(overdue=True)) == []
    assert await tocsin.send_digest("ada", digest.key) is None
    await forum.wait_for_mail()
    period = await tocsin.digest_period("Asia/Tokyo", at=datetime(2030, 1, 1, tzinfo=UTC))
    assert period.key_date == date(2030, 1, 2)


async def test_toast_is_sent_to_a_host_and_shown_again(forum, tocsin):
    laptop = await Laptop.enrol(forum, owner="ada")
    [host] = await every(tocsin.hosts(owner="ada"))
    sent = await tocsin.send_toast(host.id, "message", MESSAGE)
    await laptop.run()

    assert (await tocsin.get_toast(sent.uuid)).status == "displayed"
    again = await tocsin.redispatch_toast(sent.uuid, payload={"title": "Restart now"})
    assert again.payload["title"] == "Restart now"
    assert (await tocsin.change_host(host.id, scripts_enabled=False)).owner == "ada"
    assert (await tocsin.change_host(host.id, owner=None)).owner is None


@no_worker
async def test_left_out_keeps_a_field_and_none_clears_it(tocsin):
    await tocsin.put_user(7, name="Bo", quiet_hours={"start": time(22), "end": "07:00"})
    user = await tocsin.put_user("7", email="bo@example.org", name=None)
    assert (user.name, user.email, user.quiet_hours.end) == (None, "bo@example.org", time(7))


@no_worker
async def test_any_id_stays_one_part_of_the_path(tocsin):
    for id_ in ["a/b", "../types", "a%2Fb", "a?b#c", "...", " é ", "ada/inbox", "{0}", "import"]:
        assert (await tocsin.put_user(id_)).id == id_
        assert (await tocsin.get_user(id_)).id == id_
    for id_ in ["", ".", "..", None, True, 1.5]:
        with pytest.raises(Misuse):
            await tocsin.unsubscribe("news", id_)


@no_worker
async def test_both_clients_import_a_file_and_walk_every_page(forum, tocsin, tmp_path):
    ids = sorted(f"u{n:04}" for n in range(1100))
    file = tmp_path / "People.CSV"
    file.write_text("\n".join(["id,email", *(f"{id_}," for id_ in ids), "bad,nobody"]))

    def script():
        with Tocsin(forum.url, forum.key) as blocking:
            imported = blocking.import_users(str(file), topic="staff")
            return imported, [user.id for user in blocking.subscribers("staff")]

    imported, staff = await asyncio.to_thread(script)
    assert (imported.created, imported.errors[0].field, staff) == (1100, "email", ids)
    assert (await tocsin.import_users(file)).updated == 1100
    assert [user.id async for user in tocsin.users()] == ["ada", *ids]
    await tocsin.import_users("id,name\n1,Zoë".encode("cp1252"), format="csv", charset="cp1252")
    assert (await tocsin.get_user(1)).name == "Zoë"


@no_worker
async def test_refusal_carries_its_problem(forum, tocsin):
    with pytest.raises(Invalid, match=r"422 .*time_zone") as refused:
        await tocsin.put_user("ada", time_zone="Mars/Olympus")
    assert [error.field for error in refused.value.problem.errors] == ["time_zone"]
    assert pickle.loads(pickle.dumps(refused.value)).problem == refused.value.problem
    with pytest.raises(NotFound):
        await tocsin.delete_user("nobody")
    with pytest.raises(Misuse, match="it holds a bytes"):
        await tocsin.notify("comment", "ada", data={"who": b"Bo"})

    first = await tocsin.notify("comment", {"b", "a"}, data={"who": "Bo"}, idempotency_key="k")
    again = await tocsin.notify("comment", iter("ab"), data={"who": "Bo"}, idempotency_key="k")
    assert first == again
    with pytest.raises(Conflict):
        await tocsin.notify("comment", "ada", data={"who": "Cy"}, idempotency_key="k")

    token = await tocsin.create_token("ada")
    assert token.token not in repr(token)
    async with AsyncTocsin(forum.url, token.token) as ada:
        assert await ada.unread_count("me") == 0
        with pytest.raises(Forbidden):
            await ada.unread_count("bo")
        with pytest.raises(Unauthorized):
            await ada.get_user("ada")


@pytest.mark.parametrize(
    ("url", "key", "cause"),
    [
        ("", "k", "TOCSIN_URL"),
        ("localhost:8000", "k", "TOCSIN_URL"),
        ("http://127.0.0.1:port", "k", "not valid"),
        ("http://127.0.0.1", " ", "TOCSIN_API_KEY"),
        ("http://127.0.0.1", "se\ncret", "copy it again"),
    ],
)
def test_bad_setting_is_named_at_once(url, key, cause):
    with pytest.raises(Misuse, match=cause):
        Tocsin(url, key)


async def test_another_channel(relayed):
    await relayed.add_type(route=[{"channel": "relay"}])
    async with AsyncTocsin(relayed.url, relayed.key) as client:
        user = await client.put_user("ada", addresses={"relay": "A1"}, data={"plan": "pro"})
        assert (user.addresses, user.data) == ({"relay": "A1"}, {"plan": "pro"})
        preference = await client.put_preference("ada", "comment", switches={"relay": False})
        assert preference.switches == {"relay": False}
        assert (await client.send_test_email("ada", channel="relay")).channel == "relay"
        assert await every(client.deliveries(channel="email")) == []
        listed = await client.suppress("A1", channel="relay")
        assert await every(client.suppressions(channel="relay")) == [listed]
        await client.lift_suppression("A1", channel="relay")
