"""A press, by request or over Socket Mode."""

import json
from urllib.parse import urlencode

import psycopg
import pytest

from api import hearing
from channels.callbacks import Callback
from channels.slack import socket_mode
from channels.wording import say
from tests.slack.workspace import ACTIONS, ADA, ANSWERED, BO, answers, ask, press, shows
from tests.support.access import AccessCheck
from tests.support.receiver import Receiver
from tests.support.slack_fake import OPEN
from tests.support.waiting import PATIENCE, eventually

FILES = {"id": "files", "label": "Files", "url": "https://example.org/files"}


@pytest.mark.parametrize("presses", ["request", "socket"])
async def test_a_press_counts_once_and_only_from_the_recipient(stack_on, slack, presses):
    stack = await stack_on(presses=presses, actions=[*ACTIONS, FILES])
    event, message = await ask(stack, slack, url="https://example.org/1")
    await eventually(lambda: presses == "request" or slack.sockets)
    buttons = message.buttons
    assert list(buttons) == ["Yes", "No", "Files", "View"]

    await press(slack, message, "Files")
    assert await slack.deliver(slack.payload(message, "No", by=BO), PATIENCE)
    await eventually(lambda: slack.told)
    await press(slack, message, "Yes")
    await stack.wait_for_decision(event, "slack", "updated", None)
    await press(slack, message, buttons["Yes"])
    await press(slack, message, buttons["No"])

    await eventually(lambda: len(slack.told) == 2)
    assert slack.told == [
        (BO, "Only the person to whom this was sent can answer it."),
        (ADA, "You had already answered, and the first answer stands."),
    ]
    assert await answers(stack) == [("ada", "slack", "yes")]
    assert message.lines == ["Bo replied", "Hi ada", ANSWERED]
    assert list(message.buttons) == ["Files", "View"]
    assert stack.url not in message.raw.decode()


async def test_only_what_slack_signed_is_taken(stack_on, slack, make_stack):
    stack = await stack_on()
    _, message = await ask(stack, slack)

    def form(payload):
        return urlencode({"payload": json.dumps(payload)})

    body = form(slack.payload(message, "Yes"))
    for content, headers, status in [
        (body, {}, 401),
        (body, slack.signed(body, secret="another"), 401),
        (body, slack.signed(body, age=360), 401),
        (body, slack.signed(body) | {"X-Slack-Request-Timestamp": "9" * 400}, 401),
        (body.replace("yes", "no"), slack.signed(body), 401),
        (b"\xff", slack.signed(body), 401),
        *((bad, slack.signed(bad), 422) for bad in ("", "payload={")),
        (nobody := form(slack.payload(message, "Yes") | {"user": {}}), slack.signed(nobody), 422),
        (other := form({"type": "shortcut"}), slack.signed(other), 200),
    ]:
        headers |= {"Authorization": ""}
        reply = await stack.api.post(slack.request_url, content=content, headers=headers)
        assert reply.status_code == status, content

    by_socket = await make_stack(worker=False, environment=slack.environment("socket"))
    path = "/v1/channels/slack/callback"
    reply = await by_socket.api.post(path, content=body, headers=slack.signed(body))
    assert (reply.status_code, await answers(stack)) == (403, [])


async def test_with_no_way_for_presses_the_buttons_lead_to_the_answer_page(stack_on, slack):
    stack = await stack_on(presses=None)
    event, message = await ask(stack, slack)
    [page] = {button["url"] for button in message.buttons.values()}
    [delivery] = await stack.deliveries()
    shown = await stack.get(f"/v1/deliveries/{delivery['id']}")
    assert page not in json.dumps(shown)

    await stack.api.post(page, data={"action": "yes"})

    await stack.wait_for_decision(event, "slack", "updated", None)
    assert (message.lines[-1], message.buttons) == (ANSWERED, {})
    assert await answers(stack) == [("ada", "slack", "yes")]


async def test_a_press_is_acknowledged_while_the_check_or_the_database_hangs(
    stack_on, slack, database_url
):
    stack = await stack_on(presses="socket")
    channel = stack.services.channels["slack"]
    assert channel.reply_seconds <= 2
    channel.reply_seconds = 0.05
    async with AccessCheck(stack.services.signing_secret) as access:
        await stack.add_type(route=[{"channel": "slack"}], actions=ACTIONS, access_url=access.url)
        _, first = await ask(stack, slack)
        _, second = await ask(stack, slack, to=["bo"])
        await eventually(lambda: slack.sockets)

        access.open.clear()
        await press(slack, first, "Yes")
        assert await answers(stack) == []
        access.open.set()
        await shows(first, ANSWERED)

        async with await psycopg.AsyncConnection.connect(database_url) as blocker:
            await blocker.execute("LOCK messages")
            await press(slack, second, "Yes")
            cut = """
                SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                WHERE datname = current_database() AND wait_event_type = 'Lock'
                  AND query LIKE '%m.recipient%JOIN messages%'
            """
            await eventually(lambda: stack.sql(cut))
        await shows(second, ANSWERED)

    assert (len(await answers(stack)), slack.told) == (2, [])


async def test_a_press_that_cannot_be_recorded_is_told_and_only_to_slacks_own_host(
    stack_on, slack, monkeypatch
):
    monkeypatch.setattr(hearing, "TRY_FOR_SECONDS", 0.1)
    stack = await stack_on()
    await stack.change_user(language="pl")
    async with AccessCheck(stack.services.signing_secret) as access, Receiver() as other:
        await stack.add_type(route=[{"channel": "slack"}], actions=ACTIONS, access_url=access.url)
        _, message = await ask(stack, slack)
        access.status = 500

        await press(slack, message, "Yes", response_url=other.url)
        await press(slack, message, "Yes")

        [(whom, sentence)] = await eventually(lambda: slack.told)
        assert (whom, sentence) == (ADA, say("pl", "replies.try_again"))
        assert (other.requests, await answers(stack)) == ([], [])


async def test_a_stop_finishes_the_presses_that_were_acknowledged(stack_on, slack):
    stack = await stack_on()
    channel = stack.services.channels["slack"]
    channel.reply_seconds = 0.05
    async with AccessCheck(stack.services.signing_secret) as access:
        await stack.add_type(route=[{"channel": "slack"}], actions=ACTIONS, access_url=access.url)
        _, message = await ask(stack, slack)
        body = urlencode({"payload": json.dumps(slack.payload(message, "Yes"))})
        headers = {name.lower(): value for name, value in slack.signed(body).items()}
        heard = await channel.callback(Callback("", headers, {}, body.encode()))
        access.status = 500

        async with (stopping := hearing.Hearing(stack.services)).running():
            await stopping.hear(channel, heard)

    assert slack.told == [(ADA, "Your answer could not be recorded. Try again in a minute.")]


async def test_socket_mode_has_the_next_connection_before_the_old_ends_and_outlives_an_outage(
    stack_on, slack, monkeypatch
):
    monkeypatch.setattr(socket_mode, "SECONDS_BETWEEN_CONNECTIONS", 0)
    monkeypatch.setattr(hearing, "LONGEST_RECONNECT_SECONDS", 0.05)
    slack.refuse_next("service_unavailable", method=OPEN)
    stack = await stack_on(presses="socket")
    _, first = await ask(stack, slack)
    _, second = await ask(stack, slack, to=["bo"])
    await eventually(lambda: slack.sockets)

    old = await slack.disconnect()
    await eventually(lambda: len(slack.sockets) == 2)
    for noise in ("no JSON", "[]", '{"type": "new"}'):
        await old.send_str(noise)
    await press(slack, first, "Yes")
    await old.close()
    await stack.settle()

    await slack.stop()
    await eventually(lambda: not slack.sockets)
    await slack.start()
    await eventually(lambda: slack.sockets)
    await press(slack, second, "No")

    await shows(second, "Your answer is recorded: No")
    assert await answers(stack) == [("ada", "slack", "yes"), ("bo", "slack", "no")]
