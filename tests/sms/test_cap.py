"""What a day may cost, and what an event would."""

from datetime import timedelta

from channels.sms import writing
from channels.sms.segments import segments
from tests.channels.sms_driver import number_of
from tests.cli.conftest import Shell
from tests.support.waiting import eventually


async def used(stack):
    return await stack.sql("SELECT used FROM channel_usage")


async def test_several_workers_together_stay_under_the_cap(texting, twilio):
    users = [f"u{n}" for n in range(12)]
    stacks = [await texting(users, cap=15), await texting((), cap=15)]
    stack, twilio.delay = stacks[0], 0.05
    # Each type is a share, which either worker may take while the other sends.
    route = [{"channel": "sms"}, {"channel": "email", "after": "P1D"}]
    for n in range(4):
        await stack.add_type(f"t{n}", route=route)

    for n in range(4):
        await stacks[n % 2].notify(f"t{n}", to=users[n::4], data={"who": "word " * 40})

    def mails():
        return [mail for each in stacks for mail in each.mailbox.messages]

    await eventually(lambda: len(twilio.messages) + len(mails()) >= len(users))
    assert [segments(message.body) for message in twilio.messages] == [2] * 7
    assert await used(stack) == [(14,)]
    failed = await stack.deliveries(status="failed")
    assert [(d["channel"], d["reason"]) for d in failed] == [("sms", "daily_cap")] * 5
    assert {mail.to for mail in mails()} == {f"{d['user']}@example.org" for d in failed}


async def test_only_what_may_be_billed_counts_and_each_day_starts_anew(texting, twilio):
    stack = await texting(cap=2, spec={"route": [{"channel": "sms"}]})
    twilio.refuse_next(30003)
    twilio.accept_then_drop()
    await stack.notify()
    await stack.wait_for_delivery(attempts=1)
    await stack.skip(timedelta(seconds=35))
    await stack.wait_for_delivery(status="sent", attempts=3)
    assert await used(stack) == [(2,)]

    await stack.notify()
    capped = await stack.wait_for_delivery(status="failed", reason="daily_cap")
    await stack.sql("UPDATE channel_usage SET day = day - 1")
    await stack.call("POST", f"/v1/deliveries/{capped['id']}/retry")

    await stack.wait_for_delivery(id=capped["id"], status="sent")
    assert (len(twilio.messages), await used(stack)) == (3, [(1,)])


async def test_a_message_that_is_reported_delivered_is_not_paid_for_again(texting, twilio):
    stack = await texting(["ada", "bo"])
    for user in ("ada", "bo"):
        twilio.accept_then_drop()
        event = await stack.notify(to=[user])
        await stack.wait_for_delivery(user, attempts=1, reason="provider_down")
        await twilio.report(twilio.messages[-1], "delivered")
    # What would have stopped it does not make it unsent.
    await stack.call("POST", f"/v1/notifications/{event}/users/bo/resolve")
    await stack.skip(timedelta(seconds=11))
    await eventually(lambda: stack.sql("SELECT FROM deliveries HAVING count(runner) = 0"))

    assert [(d["status"], d["attempts"]) for d in await stack.deliveries()] == [("sent", 1)] * 2
    assert (len(twilio.messages), await used(stack)) == (2, [(2,)])


async def test_a_retry_past_the_cap_takes_no_step_twice_and_heeds_an_answer(texting, twilio):
    later = [{"channel": "email", "after": "P1D"}, {"channel": "inbox", "after": "P2D"}]
    spec = {"route": [{"channel": "sms"}, *later], "acknowledge": True}
    stack = await texting(cap=0, spec=spec)
    event = await stack.notify()
    capped = await stack.wait_for_delivery(status="failed", reason="daily_cap")
    await stack.wait_for_mail(1)
    retry = f"/v1/deliveries/{capped['id']}/retry"

    await stack.call("POST", retry)
    await stack.wait_for_delivery(id=capped["id"], status="failed")
    assert (len(await stack.deliveries()), await stack.items("/v1/users/ada/inbox")) == (2, [])

    await stack.call("POST", f"/v1/notifications/{event}/users/ada/resolve")
    await stack.call("POST", retry)
    await stack.wait_for_delivery(id=capped["id"], status="skipped", reason="already_acted")


async def test_the_dry_run_counts_what_is_then_sent(texting, twilio, tmp_path):
    templates = {
        "en": {"title": "Hi {{ user.name }}", "body": "{{ who }}"},
        "pl": {"title": "Cześć", "body": "{{ who }}"},
    }
    route = [{"channel": "toast"}, {"channel": "sms", "after": "PT1H"}]
    spec = {"templates": templates, "route": route, "acknowledge": True}
    stack = await texting(
        ["ada", "bo"], cap=50, spec=spec | {"channels": {"sms": {"max_segments": 5}}}
    )
    await stack.change_user("bo", language="pl")
    await stack.add_user("cy")
    shell, login = Shell(tmp_path), {"TOCSIN_URL": stack.url, "TOCSIN_API_KEY": stack.key}
    who = "word " * 70

    said = await shell.out(f"send comment --to ada,bo,cy --data 'who={who}' --dry-run", **login)

    assert "Nothing was sent. It would reach 3 of 3 people." in said
    assert "sms: 2 messages in 8 segments, if nobody reacts first. Today's cap has 50 left." in said
    assert await stack.deliveries() == []
    await stack.notify(to=["ada", "bo", "cy"], data={"who": who})
    await eventually(lambda: len(twilio.messages) == 2)
    assert {m.to: segments(m.body) for m in twilio.messages} == {
        number_of("ada"): 3,
        number_of("bo"): 5,
    }
    event = {"type": "comment", "to": [{"id": "ada", "name": "Żaneta"}], "data": {"who": who}}
    assert (await stack.call("POST", "/v1/notifications/dry-run", event))["costs"] == [
        {"channel": "sms", "messages": 1, "units": 5, "unit": "segment", "left_today": 42}
    ]

    body = "{% if via == 'news' %}{{ who }}{% endif %}"
    await stack.add_type(route=route, templates={"en": {"title": "Hi", "body": body}})
    await stack.call("PUT", "/v1/topics/news/users/bo")
    event |= {"topic": "news"}
    [cost] = (await stack.call("POST", "/v1/notifications/dry-run", event))["costs"]
    assert cost["units"] == 1 + 3


async def test_a_dry_run_prices_the_very_letter_that_is_sent(texting, twilio, monkeypatch):
    actions = [{"id": "done", "label": "Done"}, {"id": "later", "label": "Later", "snooze": "P2D"}]
    spec = {"actions": actions, "acknowledge": {"within": "P1D"}, "offer_mute": True}
    stack = await texting(["ada"], spec=spec)
    await stack.call("PUT", "/v1/tenants/acme", {"name": "Acme"})
    await stack.call("PUT", "/v1/topics/news", {"name": "News"})
    await stack.call("PUT", "/v1/topics/news/users/ada")
    letters, write = [], writing.write

    def spy(channel, letter):
        [notice] = letter.notices
        of_notice = notice.title, notice.buttons, notice.watching and notice.watching.why
        letters.append((letter.user, letter.brand, len(notice.answer_url), *of_notice))
        return write(channel, letter)

    monkeypatch.setattr(writing, "write", spy)
    event = {"type": "comment", "topic": "news", "tenant": "acme", "data": {"who": "Bo"}}
    await stack.call("POST", "/v1/notifications/dry-run", event)
    await stack.call("POST", "/v1/notifications", event)
    await eventually(lambda: twilio.messages)

    priced, sent = letters
    assert priced == sent
