from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest

from tocsin.cli.client import PAGE_SIZE

BILL = {"en": {"title": "Your bill"}}


async def test_send_then_why_then_withdraw(tocsin, forum):
    other = str(uuid4())
    await forum.add_user(other, email=None)
    command = f"send comment --to 'ada, {other}' --to .. --data who=Bo --idempotency-key één"
    event = (await tocsin.out(command)).strip()
    assert (await tocsin.json(command))["id"] == event
    await forum.wait_for_delivery(status="sent")

    told = await tocsin.out("why ada")
    assert event in told
    assert "Email sent: the provider accepted it" in told
    for arguments in (f"ada {event}", f"{event} ada", f"{event} --user ada"):
        assert await tocsin.out(f"why {arguments}") == told
    for arguments in (f"{other} {event}", f"{event} {other}"):
        assert "they have no email address" in await tocsin.out(f"why {arguments}")
    assert "there is no user with this id" in await tocsin.out("why ..")
    assert "not addressed to them" in await tocsin.out(f"why bo {event}")
    assert "no user 'bo'" in await tocsin.error("why bo")
    assert "name a user too" in await tocsin.error(f"why {event}")

    await tocsin.out(f"withdraw {event}")
    assert (await forum.inbox())["items"] == []
    await tocsin.out("types delete comment")
    assert await forum.items("/v1/types") == []


@pytest.mark.settings(worker=False)
async def test_each_option_of_send_reaches_the_event(tocsin, forum):
    await forum.add_type(acknowledge=True)
    day = (datetime.now(UTC) + timedelta(days=2)).date()
    sent = await tocsin.json(
        "send comment --topic t --topic u --exclude bo"
        " --url https://example.org/1 --actor ada --group g"
        f" --send-at {day}T09:00+02:00 --deadline '{day} 17:00Z'"
        """ --data '{"n": 1}' --data @- --data sum=1+1=2""",
        stdin='{"who": "Bo"}',
    )
    assert (await forum.get(f"/v1/notifications/{sent['id']}")).items() >= {
        "topics": ["t", "u"],
        "url": "https://example.org/1",
        "actor": "ada",
        "group": "g",
        "send_at": f"{day}T07:00:00Z",
        "deadline": f"{day}T17:00:00Z",
        "data": {"n": 1, "who": "Bo", "sum": "1+1=2"},
    }.items()
    not_yet = await tocsin.run("why ada")
    assert ("gone out to ada yet" in not_yet.stdout, "scheduled" in not_yet.stderr) == (True, True)
    assert "no type 'nope'" in await tocsin.error("send nope --to ada")


@pytest.mark.settings(worker=False)
async def test_send_points_out_a_topic_that_nobody_has_joined(tocsin, forum):
    await forum.call("PUT", "/v1/topics/staff/users/ada")
    send_only = (await forum.call("POST", "/v1/keys", {"name": "k", "scopes": ["send"]}))["key"]
    for topic, key, is_noted in (
        ("stafff", forum.key, True),
        ("staff", forum.key, False),
        ("stafff", send_only, True),
    ):
        result = await tocsin.run(f"send comment --topic {topic} --data who=Bo", TOCSIN_API_KEY=key)
        assert (result.exit_code, "Nobody subscribes" in result.stderr) == (0, is_noted)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("send comment", "--to, --topic or both"),
        ("send comment --to ,", "names no user"),
        ("send comment --to a --data who", "NAME=TEXT"),
        ("send comment --to a --data {who}", "cannot be read as JSON"),
        ("send comment --to a --data @missing.json", "cannot read missing.json"),
        ("send comment --to a --deadline 2030-05-17", "a date with a time"),
        ("send comment --to a --expires soon", "a wait such as 30m"),
        ("send comment --to a --expires 1h --idempotency-key k", "give --expires a time"),
        ("send comment --to a --header X-A", "a colon"),
        ("send comment --to a --header X-A:1 --header X-A:2", "given twice"),
        ("send comment --to a --attach missing.pdf", "cannot read missing.pdf"),
        ("deliveries retry", "--all"),
        ("deliveries retry --user ada", "--all"),
        ("why", "name one user"),
    ],
)
async def test_a_mistake_is_named_before_anything_is_sent(shell, command, cause):
    assert cause in await shell.error(command)


async def test_a_waiting_digest_is_listed_and_sent_now(tocsin, forum):
    await forum.prefer(email_mode="weekly")
    await forum.notify()
    key = (await forum.wait_for_digest())["key"]
    assert key in await tocsin.out("digests list")
    assert key in await tocsin.out("digests list ada")
    assert key not in await tocsin.out("digests list --overdue")

    assert await tocsin.json("digests send ada") == {"keys": [key]}

    await forum.wait_for_delivery(key=key, status="sent")
    assert "no digest is waiting" in await tocsin.error("digests send ada")


async def test_failed_deliveries_are_listed_and_retried_one_or_all(tocsin, forum):
    for user in await forum.add_users(2):
        forum.mailbox.refuse_next(550, text="5.7.1 Not today")
        await forum.notify(to=[user])
        failed = await forum.wait_for_delivery(user, status="failed")
    listed = await tocsin.run("deliveries list --status failed --limit 1")
    assert failed["id"] in listed.stdout
    assert "refused it for good" in listed.stdout
    assert "raise --limit" in listed.stderr

    await tocsin.out(f"deliveries retry {failed['id']}")
    assert await tocsin.json("deliveries retry --all") == {"retried": 1}

    await forum.wait_for_mail(2)


async def test_coverage_counts_everyone_and_keeps_names_as_text(tocsin, forum):
    await forum.add_type(email=False)
    others = await forum.add_users(PAGE_SIZE + 1, name="[bold]=1\x1b[2J")
    event = await forum.notify(to=["ada", *others])
    await forum.settle()
    await forum.mark((await forum.inbox())["items"][0])

    shown = await tocsin.out(f"coverage {event}")
    assert shown.startswith("0 acted, 1 saw it, 0 only emailed, 1,001 not reached\n")
    assert r"[bold]=1\x1b[2J" in shown

    unseen = await tocsin.json(f"coverage {event} --status emailed,not-reached")
    assert [person["user"] for person in unseen["items"]] == sorted(others)
    assert unseen["totals"]["seen"] == 1

    lines = (await tocsin.out(f"coverage {event} --csv --status seen")).splitlines()
    assert [line.split(",")[0] for line in lines] == ['\ufeff"user"', '"ada"']


async def test_another_channel_is_named_in_why_deliveries_and_coverage(shell, relayed, monkeypatch):
    monkeypatch.setattr(relayed.services.channels["relay"], "label", "Chat")
    shell.env |= {"TOCSIN_URL": relayed.url, "TOCSIN_API_KEY": relayed.key}
    await relayed.add_type(route=[{"channel": "relay"}])
    await relayed.add_user()
    event = await relayed.notify()
    await relayed.wait_for_delivery(status="sent")

    assert "Chat sent: the provider accepted it" in await shell.out("why ada")
    assert "relay" in await shell.out("deliveries list --channel relay")
    assert (await shell.json("deliveries list --channel email"))["items"] == []
    assert "1 only sent" in await shell.out(f"coverage {event}")


async def test_a_guest_is_sent_a_file_then_found_and_erased(tocsin, forum, tmp_path):
    await forum.call("PUT", "/v1/types/bill", {"transactional": True, "templates": BILL})
    (file := tmp_path / "bill.pdf").write_bytes(b"%PDF\xff")
    send = f"send bill --to-email zoe@example.org --attach {file} --expires 30m"
    event = (await tocsin.out(f"{send} --reply-to a@example.org --header 'X-Bill: 7:1'")).strip()

    [mail] = await forum.wait_for_mail()
    [part] = mail.headers.iter_attachments()
    assert (part.get_filename(), part.get_content()) == ("bill.pdf", b"%PDF\xff")
    assert (mail.headers["Reply-To"], mail.headers["X-Bill"]) == ("a@example.org", "7:1")
    left = datetime.fromisoformat((await forum.get(f"/v1/notifications/{event}"))["expires_at"])
    assert timedelta(minutes=25) < left - datetime.now(UTC) <= timedelta(minutes=30)
    [guest] = [one["id"] for one in await forum.items("/v1/guests?email=zoe@example.org")]
    await forum.wait_for_delivery(guest, status="sent")

    told = await tocsin.out("why Zoe@example.org")
    assert f"to {guest}" in told and "Email sent" in told
    assert await tocsin.out(f"why zoe@example.org {event}") == told
    assert "gone out to ada@example.org yet" in await tocsin.out("why ada@example.org")
    assert "no user '@ada'" in await tocsin.error("why @ada")
    refused = await tocsin.error("send comment --to ada --to-email zoe@example.org")
    assert "--to-email zoe@example.org has no user id" in refused

    for command in ("export", "erase --yes"):
        assert guest in await tocsin.error(f"users {command} zoe@example.org")
    assert "zoe@example.org" in await tocsin.out(f"users export {guest}")
    assert "Erased" in await tocsin.out(f"users erase {guest} --yes")
    assert "no user" in await tocsin.error("why zoe@example.org")
