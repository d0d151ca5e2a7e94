"""What is the relay's own: its body, its URL, and what each reply means."""

import re
import subprocess
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path
from types import SimpleNamespace
from uuid import uuid4

import pytest

from channels.base import Setup
from channels.relay.channel import RelayChannel
from channels.sending import Content, Message, SendError
from rules.errors import Invalid
from rules.webhooks import new_secret
from tests.support.receiver import Receiver

ROOT = Path(__file__).parents[2]
KEY = "a-key-in-the-path"
FLAGS = ("outage", "maybe_accepted", "permanent", "bad_recipient", "slow_down")


def relay_at(url):
    return RelayChannel(
        Setup({"TOCSIN_RELAY_URL": url}, None, new_secret(), SimpleNamespace(), None)
    )


@pytest.fixture
async def service():
    async with Receiver() as receiver:
        yield receiver


@pytest.fixture
async def send(service):
    message = Message(uuid4(), "key", "ada", datetime.now(UTC), Content("Hi", "", {}))
    relay = relay_at(f"{service.url}/{KEY}")
    yield lambda: relay.send(message)
    await relay.close()


async def refusal_of(send):
    with pytest.raises(SendError) as refused:
        await send()
    assert KEY not in str(refused.value)
    return refused.value, {flag for flag in FLAGS if getattr(refused.value, flag)}


async def test_a_message_is_one_signed_post_in_the_readers_language(make_stack, service):
    stack = await make_stack(environment={"TOCSIN_RELAY_URL": f"{service.url}/{KEY}"})
    await stack.add_type(
        route=[{"channel": "relay"}], email=False, acknowledge={"remind_every": "PT1H"}
    )
    await stack.add_user(language="de", data={"team": "ops"}, addresses={"relay": "U1"})
    service.status, service.reply = 200, b'{"id": "m-1"}'
    deadline = f"{datetime.now(UTC) + timedelta(minutes=90):%Y-%m-%dT%H:%M:%SZ}"

    event = await stack.notify(url="https://example.org/1", deadline=deadline)

    delivery = await stack.wait_for_delivery(status="sent", provider_id="m-1")
    [request] = service.requests
    secret = (await stack.get("/v1/signing-secret"))["secret"]
    body = request.verify(secret)
    assert (request.target, request.headers["webhook-id"]) == (f"/{KEY}", delivery["id"])
    assert "Bo replied" in (await stack.api.get(body["text"].pop("answer_url"))).text
    assert body == {
        "type": "message",
        "id": delivery["id"],
        "user": {"id": "ada", "name": "ada", "addresses": {"relay": "U1"}, "data": {"team": "ops"}},
        "notification": {"id": event, "type": "comment"},
        "text": {
            "language": "de",
            "title": "Bo replied",
            "body": "Hi ada",
            "url": "https://example.org/1",
            "buttons": [
                {"id": "acknowledge", "label": "Bestätigen", "style": "primary", "url": None}
            ],
            "deadline": deadline,
            "reminder": False,
        },
    }

    await stack.skip(timedelta(minutes=61))
    text = (await service.wait_for(2))[1].event["text"]
    assert (text["title"], text["reminder"]) == ("Erinnerung: Bo replied", True)


@pytest.mark.parametrize(
    ("status", "reply", "its_id"),
    [
        (204, b"", None),
        (202, b'{"id": 7}', "7"),
        (200, b'{"id": "a\\u0000"}', None),
        (200, b'["id"]', None),
        (200, b"\xff" + b"[" * 9000, None),
        (200, b'{"unreachable": true}', None),
    ],
    ids=range(6),
)
async def test_any_2xx_is_accepted(service, send, status, reply, its_id):
    service.status, service.reply = status, reply

    assert await send() == its_id


@pytest.mark.parametrize(
    ("statuses", "reply", "flags"),
    [
        ([301, 307, 401, 403, 404, 405, 408, 410, 415], b"", {"outage"}),
        ([500, 502, 503, 0], b'{"unreachable": true}', {"outage", "maybe_accepted"}),
        ([400, 413, 422], KEY.encode(), {"permanent"}),
        ([404, 410, 422], b'{"unreachable": true}', {"permanent", "bad_recipient"}),
        ([409, 423, 425], b'{"unreachable": "no"}', set()),
        ([429], b"", {"slow_down"}),
    ],
)
async def test_each_other_reply_has_its_verdict(service, send, statuses, reply, flags):
    for service.status in statuses:
        service.reply = reply
        assert (await refusal_of(send))[1] == flags, service.status
    assert len(service.requests) == len(statuses)


async def test_retry_after_is_seconds_or_a_date(service, send):
    later = format_datetime(datetime.now(UTC) + timedelta(seconds=600), usegmt=True)
    for asked, seconds in [("600", 600), (later, pytest.approx(600, abs=60)), ("soon", None)]:
        service.status, service.headers = 429, {"Retry-After": asked}
        assert (await refusal_of(send))[0].retry_after == seconds


async def test_silence_may_be_an_acceptance_and_no_connection_is_none(service, send, monkeypatch):
    monkeypatch.setattr("channels.relay.channel.REPLY_SECONDS", 0.5)
    service.status = None
    assert (await refusal_of(send))[1] == {"outage", "maybe_accepted"}

    await service.stop()
    assert (await refusal_of(send))[1] == {"outage"}


def test_the_url_is_https_unless_it_is_private():
    for start in ("https://example.org", "http://[::1]:81", "http://10.0.0.5", "http://bridge"):
        assert relay_at(f"{start}/{KEY}").is_set_up
    for start, says in [
        ("http://example.org", "must be https"),
        ("http://127.0.0.1.example.org", "must be https"),
        ("example.org", "absolute"),
        ("ftp://example.org", "absolute"),
        ("https://", "absolute"),
        ("https://example.org:port", "absolute"),
        ("https://example.org:70000", "absolute"),
        ("https://example.org/a b", "no spaces"),
    ]:
        with pytest.raises(Invalid, match=says) as refused:
            relay_at(f"{start}/{KEY}")
        assert KEY not in refused.value.detail


def test_nothing_but_its_folder_and_the_registry_names_it():
    source = "activities agent api channels clients config kinds models rules tocsin workflows"
    made = ("__pycache__", "node_modules")
    search = [
        "grep",
        "-rIil",
        *(f"--exclude-dir={each}" for each in made),
        "relay",
        "worker.py",
        *source.split(),
    ]
    found = subprocess.run(search, cwd=ROOT, capture_output=True, text=True).stdout.split()
    # SMTP has a use of its own for the word.
    allowed = r"channels/(relay/.*|registry\.py|email/smtp_replies\.py)"

    assert "channels/registry.py" in found
    assert [path for path in found if not re.fullmatch(allowed, path)] == []
