"""The channel by itself: its settings, its calls, and what Slack's answers come to."""

import logging
import os
import time
from contextlib import aclosing
from importlib.resources import files
from types import SimpleNamespace
from uuid import uuid4

import pytest
from ruamel.yaml import YAML
from yarl import URL

from channels.base import Setup
from channels.sending import Content, Message, SendError
from channels.slack import client
from channels.slack.account import Account
from channels.slack.channel import SCOPES, SlackChannel
from channels.slack.limits import Limits
from rules.errors import Invalid
from tests.support.receiver import Receiver
from tests.support.slack_fake import POST

FLAGS = ("outage", "maybe_accepted", "permanent", "bad_recipient", "specific", "slow_down")
PRIVATE = "a-private-text"
DOWN, UNKNOWN = {"outage"}, {"outage", "maybe_accepted"}


def channel_of(environment):
    channel = SlackChannel(Setup(environment, None, "", SimpleNamespace(), None))
    channel.aclose = channel.close
    return aclosing(channel)


def message(to="U0ADA", id_=None):
    return Message(id_ or uuid4(), "key", to, None, Content("", "", {"text": PRIVATE}))


async def refusal(channel):
    with pytest.raises(SendError) as caught:
        await channel.send(message())
    assert PRIVATE not in str(caught.value) and "127.0.0.1" not in str(caught.value)
    return {flag for flag in FLAGS if getattr(caught.value, flag)}


async def test_each_answer_is_sorted_and_none_is_tried_again_or_logged(slack, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG)
    errors = {
        "channel_not_found": {"permanent", "bad_recipient", "specific"},
        "invalid_blocks": {"permanent", "specific"},
        "token_revoked": DOWN,
        "messages_tab_disabled": DOWN,
        "service_unavailable": DOWN,
        "internal_error": UNKNOWN,
        "rate_limited": {"slow_down"},
        "an_error_that_is_new": set(),
        f"no name: {PRIVATE}": UNKNOWN,
    }
    async with channel_of(slack.environment()) as channel, Receiver() as elsewhere:
        for error, flags in errors.items():
            slack.refuse_next(error)
            assert await refusal(channel) == flags, error
        answers = [
            (503, PRIVATE, {"content_type": "text/html"}, UNKNOWN),
            (500, '{"ok": false, "error": "user_not_found"}', {}, UNKNOWN),
            (404, PRIVATE, {"content_type": "text/plain"}, DOWN),
            (403, PRIVATE, {}, DOWN),
            (429, "", {}, {"slow_down"}),
            (307, "", {"location": elsewhere.url}, DOWN),
            (200, PRIVATE, {"content_type": "text/plain"}, UNKNOWN),
            (200, "[1]", {}, UNKNOWN),
        ]
        for status, body, headers, flags in answers:
            slack.answer_next(status, body, **headers)
            assert await refusal(channel) == flags, status
        slack.accept_then_drop()
        assert await refusal(channel) == UNKNOWN
        assert slack.calls[POST] == len(errors) + len(answers) + 1
        assert (len(slack.messages), elsewhere.requests) == (1, [])

        await slack.stop()
        assert await refusal(channel) == DOWN
        await slack.start()
        slack.hang()
        monkeypatch.setattr(client, "REPLY_SECONDS", 0.05)
        assert await refusal(channel) == UNKNOWN

    assert slack.messages[0].body.items() >= {"unfurl_links": False, "unfurl_media": False}.items()
    assert PRIVATE not in caplog.text and slack.bot_token not in caplog.text


def test_a_limit_is_one_persons_only_while_they_alone_are_busy_and_refused():
    limits = Limits()

    def refused(each):
        limits.trying(each)
        error = limits.judged(each, SendError("", retry_after=100))
        # When it may go again, and whether it waits alone.
        return error.retry_after + time.monotonic(), error.specific

    alone = message()
    assert [refused(alone)[1] for _ in range(2)] == [False, False]
    (first, is_theirs), (second, _) = refused(message()), refused(message())
    assert is_theirs and second > first + 0.5
    assert [refused(message("U0BO"))[1] for _ in range(2)] == [False, False]
    limits.accepted()
    assert refused(message("U0BO"))[1]


async def test_the_check_names_what_is_missing(slack):
    async def check(presses="request", **changes):
        async with channel_of(slack.environment(presses) | changes) as channel:
            try:
                return await channel.check()
            except SendError as error:
                return f"failed: {error}"

    assert "workspace Example. Presses come by request" in await check()
    assert "over Socket Mode" in await check("socket")
    assert "buttons lead to the answer page" in await check(None)
    assert "failed: TOCSIN_SLACK_APP_TOKEN" in await check(TOCSIN_SLACK_APP_TOKEN="xapp-wrong")
    wrong = f"slack://xoxb-wrong?api_url={slack.url}/api"
    assert "failed: Slack answered invalid_auth" in await check(TOCSIN_SLACK_URL=wrong)
    slack.scopes = ["chat:write", "users:read"]
    assert "failed: The app lacks users:read.email." in await check()


@pytest.mark.parametrize(
    ("url", "app_token", "says"),
    [
        ("xoxb-hidden", "", "slack://BOT_TOKEN"),
        ("slack://", "", "slack://BOT_TOKEN"),
        ("slack://xapp-hidden", "", "xoxb-"),
        ("slack://xoxp-hidden", "", "xoxb-"),
        ("slack://xoxb-hidden/general", "", "slack://BOT_TOKEN"),
        ("slack://xoxb-hidden?hidden=1", "", "unknown option"),
        ("slack://xoxb-hidden?api_url=http://hidden.example", "", "https://"),
        ("slack://xoxb-hidden?api_url=https://hidden.example:x", "", "https://"),
        ("slack://xoxb-hidden", "xoxb-hidden", "TOCSIN_SLACK_APP_TOKEN"),
    ],
)
def test_a_wrong_setting_is_explained_and_not_quoted(url, app_token, says):
    with pytest.raises(Invalid, match=says) as caught:
        Account.of({"TOCSIN_SLACK_URL": url, "TOCSIN_SLACK_APP_TOKEN": app_token})

    assert "hidden" not in str(caught.value)


def test_an_address_is_a_member_id():
    channel = SlackChannel(Setup({}, None, "", None, None))

    assert [channel.clean_address(text) for text in (" U012AB3CD ", "W0A")] == ["U012AB3CD", "W0A"]
    for text in ("", "ursula", "@ada", "#general", "C012AB3CD", "U012AB3CD,U012AB3CE"):
        with pytest.raises(Invalid, match="member ID"):
            channel.clean_address(text)


def test_only_slacks_own_response_url_would_be_called():
    own = client.Client(Account("https://slack-gov.com/api/", "xoxb-1", "", "")).response_url

    assert all(own(f"https://hooks.{host}/actions/1") for host in ("slack.com", "slack-gov.com"))
    for other in (
        "http://hooks.slack.com/1",
        "https://hooks.slack.com:8443/1",
        "https://hooks.slack.com.example.org/1",
        "https://hooks.slack.com@example.org/1",
        "https://[",
        "",
    ):
        assert own(other) is None, other


async def test_a_proxy_is_taken_as_by_every_other_call(slack, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    far = URL("https://slack.example/api/")
    async with Receiver(502) as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        assert client.proxy_for(far) is None
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        assert client.proxy_for(far) == proxy.url
        monkeypatch.setenv("NO_PROXY", "slack.example")
        assert client.proxy_for(far) is None

        async with channel_of(slack.environment()) as channel:
            await channel.send(message())

    assert (len(slack.messages), proxy.requests) == (1, [])


def test_the_manifests_ask_for_what_the_channel_needs():
    by_request, by_socket = (
        YAML(typ="safe").load((files("channels.slack") / name).read_text())
        for name in ("manifest.yml", "manifest-socket-mode.yml")
    )

    assert by_request["oauth_config"]["scopes"]["bot"] == list(SCOPES)
    url = by_request["settings"]["interactivity"].pop("request_url")
    assert url.endswith("/v1/channels/slack/callback")
    by_request["settings"]["socket_mode_enabled"] ^= True
    assert by_request == by_socket and by_socket["settings"]["socket_mode_enabled"]
