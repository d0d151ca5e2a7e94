"""From the API to a fake Twilio, and back."""

import json
import re
from datetime import UTC, datetime, timedelta

from rules.providers import HOLD_AFTER
from tests.channels.sms_driver import number_of
from tests.cli.conftest import Shell
from tests.support.console import Console
from tests.support.dump import dump_of
from tests.support.receiver import Receiver
from tests.support.twilio_fake import SENDER, SERVICE, TOKEN
from tests.support.waiting import eventually

ADA = number_of("ada")
ACTIONS = [{"id": "yes", "label": "Yes"}, {"id": "no", "label": "No"}]
NO_KEY = {"Authorization": ""}


def link_in(message):
    return message.body.split()[-1]


async def sent(twilio, count=1):
    await eventually(lambda: len(twilio.messages) >= count)
    return twilio.messages[count - 1]


async def suppressed(stack):
    rows = await stack.items("/v1/suppressions", channel="sms")
    return {row["address"]: row["reason"] for row in rows}


async def test_a_person_is_reminded_until_they_answer_by_the_short_link(texting, twilio):
    spec = {"route": [{"channel": "sms"}], "actions": ACTIONS}
    stack = await texting(spec=spec | {"acknowledge": {"remind_every": "PT1H"}})
    now = datetime.now(UTC)
    times = {"deadline": now + timedelta(days=2), "expires_at": now + timedelta(hours=5)}
    event = await stack.notify(**{name: at.isoformat() for name, at in times.items()})
    first = await sent(twilio)
    assert (first.to, first.form["From"]) == (ADA, SENDER)
    assert re.fullmatch(rf"Bo replied\nHi ada\nAnswer by .+ at {stack.url}/a\?\w{{33}}", first.body)
    assert 17_000 < int(first.form["ValidityPeriod"]) <= 18_000

    await stack.skip(timedelta(minutes=61))
    assert (await sent(twilio, 2)).body.startswith("Reminder: Bo replied")
    page = await stack.api.get(link_in(first) + "&from=app", headers=NO_KEY, follow_redirects=True)
    assert "Bo replied" in page.text
    await stack.api.post(page.url, data={"action": "yes"}, headers=NO_KEY)
    await stack.skip(timedelta(hours=3))

    assert ("sms", "acted", None) in await stack.timeline(event)
    assert len(twilio.messages) == 2


async def test_the_short_link_is_its_readers_alone(texting, twilio):
    stack = await texting(spec={"actions": ACTIONS}, old_secrets=["an-earlier-secret-" * 2])
    event = await stack.notify(expires_at=(datetime.now(UTC) + timedelta(days=3)).isoformat())
    message = await sent(twilio)
    assert message.form["ValidityPeriod"] == "36000"
    link, delivery = link_in(message), await stack.wait_for_delivery(status="sent")

    async def status(url=link):
        return (await stack.api.get(url, headers=NO_KEY, follow_redirects=True)).status_code

    forged = link[:-1] + ("1" if link.endswith("0") else "0")
    bad = (forged, link[:-1], "/a", "/a?" + "Z" * 33, "/a?" + "%ff-" * 20)
    assert [await status(url) for url in (link, *bad)] == [200] + [403] * len(bad)
    async with Console(stack.url) as console:
        await console.log_in(stack.key)
        shown = (await console.get(f"/deliveries/{delivery['id']}")).text
        assert "<strong>1 segment</strong>" in (await console.get("/types/comment")).text
    for text in (shown, json.dumps(await stack.get("/v1/users/ada/export"))):
        assert "/a?hidden" in text
        assert link[-33:] not in text

    await stack.change_user(addresses={"sms": number_of("new")})
    assert await status() == 403
    await stack.change_user(addresses={"sms": ADA})
    await stack.withdraw(event)
    assert await status() == 410
    await stack.call("DELETE", "/v1/users/ada")
    await stack.add_user(addresses={"sms": ADA})
    assert await status() == 403


async def test_reports_count_once_in_any_order_and_may_overtake_the_send(texting, twilio):
    stack = await texting(users=["ada", "bo"])
    event = await stack.notify()
    message = await sent(twilio)
    await stack.wait_for_delivery(status="sent", provider_id=message.sid)
    for status in ("delivered", "sent", "queued", "delivered"):
        assert (await twilio.report(message, status)).text == "<Response/>"
    assert [e for c, e, _ in await stack.timeline(event) if c == "sms"][1:] == ["sent", "delivered"]

    twilio.before_reply = lambda message: twilio.report(message, "undelivered", 30006)
    lost = await stack.notify(to=["bo"])
    await stack.wait_for_decision(lost, "email", "sent", "accepted", user="bo")
    await stack.wait_for_decision(lost, "sms", "sent", "accepted", user="bo")
    await twilio.report(twilio.messages[1], "undelivered", 30006)

    timeline = await stack.items(f"/v1/notifications/{lost}/timeline", user="bo")
    [bounce] = [entry for entry in timeline if entry["event"] == "bounced"]
    assert "30006: It is a landline" in bounce["detail"]
    assert await suppressed(stack) == {number_of("bo"): "bounced"}
    assert len(stack.mailbox.messages) == 1


async def test_stop_holds_until_start_however_tocsin_learns_of_it(texting, twilio, capfd, caplog):
    stack = await texting()
    hook = f"{stack.url}/v1/channels/sms/callback"

    async def start():
        await twilio.text_back(hook, ADA, "START")
        assert await suppressed(stack) == {}

    await twilio.text_back(hook, ADA, "Stop")
    assert await suppressed(stack) == {ADA: "opted_out"}
    decisions = await stack.wait_for_decision(await stack.notify(), "email", "sent", "accepted")
    assert ("sms", "skipped", "suppressed") in decisions
    assert twilio.requests == []
    await start()

    twilio.stopped.add(ADA)
    await stack.wait_for_decision(await stack.notify(), "email", "sent", "accepted")
    assert "21610" in (await stack.wait_for_delivery(channel="sms", status="failed"))["error"]
    assert await suppressed(stack) == {ADA: "permanent_refusal"}
    await start()

    await stack.notify()
    await twilio.report(await sent(twilio), "failed", 21610)
    assert await suppressed(stack) == {ADA: "provider_suppressed"}
    await start()
    await twilio.report(twilio.messages[0], "failed", 21610)
    assert await suppressed(stack) == {}

    await stack.settle()
    stored = await stack.sql("SELECT error FROM deliveries UNION SELECT detail FROM timeline")
    runs = [stack.temporal.get_workflow_handle(id_) for id_ in stack.workflow_ids]
    events = [e.SerializeToString() for run in runs async for e in run.fetch_history_events()]
    logs = "".join(capfd.readouterr()) + caplog.text
    assert "21610" in logs
    assert ADA[1:] not in f"{stored} {events} {logs}"
    assert TOKEN not in logs + await dump_of(stack)


async def test_a_public_url_that_twilio_refuses_costs_no_message(texting, twilio, make_stack):
    twilio.reaches_loopback = False
    await texting(worker=False)
    stack = await make_stack(
        environment={"TOCSIN_SMS_URL": twilio.setting.replace(SENDER, SERVICE)}
    )

    for count in (1, 2):
        await stack.wait_for_decision(await stack.notify(), "sms", "sent", "accepted")
        assert len(twilio.requests) == count + 1

    assert [delivery["attempts"] for delivery in await stack.deliveries()] == [1, 1]
    assert twilio.messages[0].form.keys() == {"To", "Body", "MessagingServiceSid"}


async def test_a_code_goes_whole_or_by_the_next_step(texting, twilio):
    templates = {"en": {"title": "Your code", "body": "{{ who }} {{ code }}"}}
    stack = await texting(spec={"templates": templates, "transactional": True})
    short, long = ({"who": "word " * n, "code": "493817"} for n in (1, 100))
    await stack.notify(data=short)
    assert (await sent(twilio)).body.endswith("493817")
    await stack.wait_for_delivery(status="sent")
    await twilio.report(twilio.messages[0], "delivered")
    assert await stack.sql("SELECT kind FROM delivery_reports") == [("delivered",)]

    event = {"type": "comment", "to": ["ada"], "data": long}
    [warning] = (await stack.call("POST", "/v1/notifications/dry-run", event))["warnings"]
    assert warning.startswith("sms cannot carry 1 of its messages. It takes 4 segments")
    await stack.notify(data=long)

    failed = await stack.wait_for_delivery(channel="sms", status="failed", reason="does_not_fit")
    assert "channels.sms.max_segments" in failed["error"]
    [mail] = await stack.wait_for_mail()
    assert b"493817" in mail.raw
    assert len(twilio.messages) == 1


async def test_a_country_that_the_account_leaves_out_keeps_nothing_back(texting, twilio):
    abroad = [f"far{n}" for n in range(HOLD_AFTER)]
    stack = await texting(users=("ada", *abroad))
    twilio.refuse_next(21408, times=len(abroad))

    await stack.notify(to=abroad)
    await stack.wait_for_mail(len(abroad))
    await stack.notify()

    assert (await sent(twilio)).to == ADA
    assert await suppressed(stack) == {}


async def test_bad_numbers_and_options_are_refused_by_name(texting):
    stack = await texting(worker=False)
    reply = await stack.api.put("/v1/users/bo", json={"addresses": {"sms": "500 100 200"}})
    assert (reply.status_code, reply.json()["errors"][0]["field"]) == (422, "addresses.sms")
    assert "has no country" in reply.json()["detail"]

    rows, csv = "id,sms\nbo,500100200\ncy,+48 500 100 200\n", {"Content-Type": "text/csv"}
    [error] = (await stack.api.post("/v1/users/import", content=rows, headers=csv)).json()["errors"]
    assert (error["line"], error["field"], "has no country" in error["detail"]) == (2, "sms", True)
    assert (await stack.get("/v1/users/cy"))["addresses"] == {"sms": "+48500100200"}

    for options in ({"segments": 2}, *({"max_segments": n} for n in (0, 11, "3", True, 1.5))):
        spec = {"templates": {"en": {"title": "Hi"}}, "channels": {"sms": options}}
        reply = await stack.api.put("/v1/types/other", json=spec)
        assert reply.status_code == 422
        assert re.match("channels.sms.*max_segments", reply.json()["detail"])


async def test_doctor_tries_the_account_and_goes_round_a_proxy(texting, twilio, tmp_path):
    stack = await texting(worker=False, users=())
    await stack.sql("INSERT INTO channel_usage VALUES ('sms', current_date + 1, 9, 2)")

    async def doctor(**changes):
        result = await Shell(tmp_path).run("doctor --json", **stack.environment() | changes)
        assert TOKEN not in result.output
        checks = json.loads(result.stdout)["checks"]
        return {check["name"]: f"{check['status']}: {check['detail']}" for check in checks}

    twilio.account["type"] = "Trial"
    async with Receiver(502) as proxy:
        checks = await doctor(http_proxy=proxy.url, no_proxy="", NO_PROXY="")
    assert re.match("ok: .* 1,000 segments .* trial", checks["TOCSIN_SMS_URL"])
    assert checks["Daily cap"] == "warning: messages by sms that it stopped today: 2"
    wrong = await doctor(TOCSIN_SMS_URL=twilio.setting.replace(TOKEN, "another-token"))
    assert wrong["TOCSIN_SMS_URL"].startswith("failed: Twilio answered 401. Error 20003")
    assert "whole number" in (await doctor(TOCSIN_SMS_DAILY_CAP="-1"))["TOCSIN_SMS_DAILY_CAP"]
