import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.waiting import eventually


async def test_one_event_reaches_the_inbox_and_the_mailbox(forum):
    event = await forum.notify(url="https://example.org/posts/1")

    [mail] = await forum.wait_for_mail()
    delivery = await forum.wait_for_delivery(status="sent")
    [item] = await forum.wait_for_inbox()

    assert mail.subject == item["title"] == "Bo replied"
    for part in (mail.text, mail.html):
        assert "Hi ada" in part
        assert "https://example.org/posts/1" in part
        assert "Manage notification preferences" in part
    assert mail.headers["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert (delivery["key"], delivery["attempts"]) == (f"immediate:{event}:ada", 1)
    assert await forum.timeline(event) == [
        ("inbox", "added", "type_default"),
        ("email", "planned", "immediate"),
        ("email", "sent", "accepted"),
    ]
    assert await forum.counts(event) == {"inbox": {"unread": 1}, "email": {"sent": 1}}


async def test_each_user_gets_their_best_language(stack):
    templates = {tag: {"title": tag} for tag in ("en", "pt-BR", "de")}
    await stack.add_type(templates=templates)
    for user, language in {"a": "PT_br", "b": "de-AT", "c": "ko", "d": None}.items():
        await stack.add_user(user, language=language)

    await stack.notify(to=list("abcd"))

    mails = await stack.wait_for_mail(4)
    assert {mail.to[0]: mail.subject for mail in mails} == {
        "a": "pt-BR",
        "b": "de",
        "c": "en",
        "d": "en",
    }
    assert "Abbestellen" in stack.mailbox.to("b@example.org")[0].text


async def test_users_text_stays_text(forum):
    await forum.notify(data={"who": "O'Neil & <b>\r\nBcc: eve@example.org"})

    [mail] = await forum.wait_for_mail()

    assert mail.subject == "O'Neil & <b> Bcc: eve@example.org replied"
    assert "Bcc" not in mail.headers
    assert "&amp; &lt;b&gt;" in mail.html


async def test_everyone_who_is_left_out_has_a_reason(forum):
    await forum.add_user("bo")
    await forum.add_user("quiet")
    await forum.add_user("unlisted", email=None)
    await forum.prefer("quiet", email_mode="none", inbox=False)

    event = await forum.notify(to=["ada", "ada", "bo", "ghost", "quiet", "unlisted"], actor="bo")
    await forum.settle()

    assert [mail.to for mail in forum.mailbox.messages] == ["ada@example.org"]
    assert await forum.timeline(event, "bo") == [(None, "skipped", "actor")]
    assert await forum.timeline(event, "ghost") == [(None, "skipped", "unknown_user")]
    assert await forum.timeline(event, "other") == [(None, "skipped", "not_a_recipient")]
    assert await forum.timeline(event, "quiet") == [
        ("inbox", "skipped", "inbox_off"),
        ("email", "skipped", "email_off"),
    ]
    assert ("email", "skipped", "no_address") in await forum.timeline(event, "unlisted")

    seen, cursor = [], 0
    while cursor is not None:
        page = await forum.get(f"/v1/notifications/{event}/timeline", limit=2, cursor=cursor)
        seen, cursor = seen + [entry["user"] for entry in page["items"]], page["next"]
    assert seen == ["ada"] * 3 + ["bo", "ghost", "quiet", "quiet", "unlisted", "unlisted"]


async def test_a_type_sends_email_only_when_it_says_so(forum):
    await forum.call("PUT", "/v1/types/plain", {"templates": {"en": {"title": "Hello"}}})

    event = await forum.notify("plain")
    await forum.settle()

    assert forum.mailbox.messages == []
    assert ("email", "skipped", "type_has_no_email") in await forum.timeline(event)


async def test_a_topic_and_a_list_are_paged_together_and_reach_each_user_once(stack):
    await stack.add_type(email=False)
    users = await stack.add_users(2500)
    await stack.sql("INSERT INTO subscriptions SELECT 'news', id FROM users WHERE id < 'u5'")
    await stack.call("PUT", "/v1/topics/news/users/u999")
    await stack.call("DELETE", "/v1/topics/news/users/u0")

    event = await stack.notify(topic="news", to=[u for u in users if "u15" < u < "u999"])
    await stack.settle()

    assert await stack.counts(event) == {"inbox": {"unread": 2499}, "email": {}}
    assert await stack.sql("SELECT count(*) FROM timeline WHERE channel = 'inbox'") == [(2499,)]


@pytest.mark.settings(email_connections=3)
async def test_a_batch_shares_a_few_connections_and_one_bad_recipient_affects_no_other(stack):
    await stack.add_type(templates={"en": {"title": "For {{ user.name.split()[0] }}"}})
    users = await stack.add_users(150)
    await stack.change_user("u7", name=None)
    stack.mailbox.refuse("u8@example.org", 550)

    event = await stack.notify(to=users)
    await stack.settle()

    assert len({mail.to for mail in stack.mailbox.messages}) == len(stack.mailbox.messages) == 148
    assert stack.mailbox.peak_connections <= 3
    assert stack.mailbox.connections <= 4
    failed = {row["user"]: row["reason"] for row in await stack.deliveries(status="failed")}
    assert failed == {"u7": "template_error", "u8": "permanent_refusal"}
    assert stack.workflow_ids == {f"notification:{event}"}
    assert (await stack.inbox("u7"))["items"][0]["title"] == "comment"


async def test_two_workers_send_each_email_once(make_stack):
    first = await make_stack()
    await make_stack(email_url=first.mailbox.url)
    await first.add_type()

    await first.notify(to=await first.add_users(300))
    await first.settle()

    assert len({mail.to for mail in first.mailbox.messages}) == len(first.mailbox.messages) == 300


async def test_a_hung_provider_holds_up_no_inbox_and_a_withdrawal_stops_the_rest(stack):
    await stack.add_type()
    stack.mailbox.hang()
    event = await stack.notify(to=await stack.add_users(1200))

    async def every_inbox_has_it():
        return (await stack.counts(event))["inbox"] == {"unread": 1200}

    await eventually(every_inbox_has_it)
    await eventually(lambda: stack.mailbox.hanging == 8)
    await stack.withdraw(event)
    # Real time, since a recheck goes stale on the worker's own clock.
    await asyncio.sleep(1)
    stack.mailbox.release()
    await stack.settle()

    assert len(stack.mailbox.messages) == 8
    assert await stack.counts(event) == {
        "inbox": {"removed": 1200},
        "email": {"sent": 8, "skipped": 1192},
    }


async def test_twenty_posts_with_one_key_make_one_event(forum):
    def post(**event):
        event = {"type": "comment", "to": ["ada"], "data": {"who": "Bo", "n": 1}} | event
        return forum.api.post("/v1/notifications", json=event, headers={"Idempotency-Key": "k"})

    answers = await asyncio.gather(*(post() for _ in range(20)), post(data={"n": 1, "who": "Bo"}))
    other = await post(data={"who": "Cy"})
    await forum.settle()

    assert {answer.status_code for answer in answers} == {202}
    assert len({answer.json()["id"] for answer in answers}) == 1
    assert other.status_code == 409
    assert len(forum.mailbox.messages) == 1


async def test_an_event_accepted_while_temporal_is_down_is_sent_once_it_is_back(make_stack):
    cut_off = await make_stack(worker=False, temporal_address="127.0.0.1:1")
    await cut_off.add_type()
    await cut_off.add_user()
    await cut_off.notify()

    back = await make_stack()

    assert [mail.subject for mail in await back.wait_for_mail()] == ["Bo replied"]


async def test_a_scheduled_event_waits_and_keeps_the_templates_it_was_posted_with(forum):
    send_at = datetime.now(UTC) + timedelta(days=2)
    event = await forum.notify(send_at=send_at.isoformat())
    dropped = await forum.notify(send_at=send_at.isoformat())
    await forum.add_type(templates={"en": {"title": "{{ other }}"}})
    await forum.withdraw(dropped)

    await forum.skip_to(send_at - timedelta(minutes=1))
    assert (await forum.inbox())["items"] == forum.mailbox.messages == []
    assert await forum.timeline(event) == [(None, "waiting", "scheduled")]

    await forum.skip_to(send_at)
    assert [mail.subject for mail in await forum.wait_for_mail()] == ["Bo replied"]


async def test_histories_hold_no_address_or_content(stack):
    await stack.add_type()
    await stack.add_user("ada@example.org/1", email="ada@example.org")
    stack.mailbox.refuse_next(451)

    event = await stack.notify(to=["ada@example.org/1"], data={"who": "Confidential"})
    await stack.settle()
    await stack.skip(timedelta(seconds=11))

    assert len(stack.mailbox.messages) == 1
    assert len(stack.workflow_ids) == 2
    for workflow_id in stack.workflow_ids:
        handle = stack.temporal.get_workflow_handle(workflow_id)
        events = (await handle.fetch_history()).events
        raw = workflow_id.encode() + b"".join(event.SerializeToString() for event in events)
        assert b"example.org" not in raw
        assert b"Confidential" not in raw
        run = await handle.describe()
        assert await run.static_summary()
        assert [event] in run.search_attributes.values()
