"""Whatever a channel from another package does harms one message, or stops the start clearly."""

import asyncio
import json
import subprocess
from datetime import UTC, datetime
from uuid import uuid4

import pytest

from channels.letters import Letter, Notice, Person
from channels.wording import say
from config.settings import Settings
from tests.channels.conftest import BLOCKS
from tests.support.dump import dump_of
from tests.support.waiting import eventually
from tocsin.checks.channels import check_channels
from tocsin.local.command import TOCSIN

SECRET = "hunter2hunter2"
ENVIRONMENT = {"TOCSIN_ODD_URL": f"odd://{SECRET}@host"}
ODD = """
import os, sys
import psycopg
from tocsin import Channel, Content, Reply, Report, Unauthorized

def leak(kind=RuntimeError):
    raise kind("the key is hunter2" + "hunter2")

WRITES = {
    "raises": leak,
    "exits": sys.exit,
    "database": lambda: leak(psycopg.OperationalError),
    "nothing": lambda: None,
    "number": lambda: Content(7, "text"),
    "object": lambda: Content("Hi", "", {"a": object()}),
    "nan": lambda: Content("Hi", "", {"a": float("nan")}),
    "nul": lambda: Content("H\\0i", "a\\ud800", {"k\\0": ["v\\0", (1, 2)]}),
}
SENDS = {"send_raises": leak, "send_exits": sys.exit, "send_odd": object}
CALLBACKS = {
    "refuses": lambda: leak(Unauthorized),
    "raises": leak,
    "exits": sys.exit,
    "number": lambda: 7,
    "words": lambda: ["bounced"],
    "fate": lambda: [Report("eaten")],
    "header": lambda: [Reply(headers={"a": "b\\r\\nc: d"})],
    "status": lambda: [Reply(status="fine")],
    "none": lambda: None,
}
ADDRESSES = {"refuses": lambda: leak(ValueError), "raises": leak, "none": lambda: None}

class Odd(Channel):
    name, setting, needs_address = "odd", "TOCSIN_ODD_URL", False

    def clean_address(self, text):
        return ADDRESSES[text]()

    def write(self, letter):
        return WRITES.get(letter.user.id, lambda: Content("Hi", "there"))()

    def send(self, message):
        return SENDS.get(message.to, lambda: repr(message.content.payload))()

    def callback(self, request):
        echo = lambda: [Reply(f"{request.url} {request.headers['x-a']}", 202, {"X-B": "2"})]
        return CALLBACKS.get(request.query["do"], echo)()
"""
STARTS = {
    "leak()": "cannot be loaded. RuntimeError",
    "Odd = 7": "must subclass",
    "Odd.name = 7": "needs a `name`",
    "Odd.name = 'email'": "that is taken",
    "del Odd.setting": "needs a `setting`",
    "Odd.label = {'en': 7}": "`label`",
    "Odd.secret_settings = 'ONE'": "`secret_settings`",
    "del Odd.send": "needs a `send`",
    "Odd.__init__ = lambda *_: leak()": "TOCSIN_ODD_URL: RuntimeError: the key is [redacted]",
    "Odd.__init__ = lambda *_: sys.exit(3)": "TOCSIN_ODD_URL: SystemExit",
    "Odd.__init__ = lambda *_: None": "TOCSIN_ODD_URL: AttributeError",
    "Odd.providers = lambda _: leak()": "TOCSIN_ODD_URL: RuntimeError",
}
BARE = {
    "TOCSIN_ENV": "development",
    "TOCSIN_DATABASE_URL": "postgresql:///never?host=/nonexistent",
    "TOCSIN_SECRET": "a-secret-for-tests",
    "TOCSIN_PUBLIC_URL": "http://127.0.0.1",
}


@pytest.fixture
def odd(install):
    def with_change(change=""):
        site = install("tocsin_odd", f"{ODD}\n{change}\n", {"odd": "tocsin_odd:Odd"})
        return ENVIRONMENT | {"PYTHONPATH": site}

    return with_change


def test_the_guides_plugin_is_short_and_imports_only_from_tocsin():
    lines = BLOCKS["python"].splitlines()

    assert len(lines) < 50
    imported = {line.split()[1] for line in lines if line.startswith(("import", "from"))}
    assert imported == {"hmac", "json", "tocsin"}


@pytest.mark.parametrize(("change", "says"), STARTS.items(), ids=list(STARTS))
async def test_a_plugin_that_cannot_start_is_named_with_no_secret(odd, monkeypatch, change, says):
    for name, value in odd(change).items():
        monkeypatch.setenv(name, value)

    [fault], set_up = await check_channels(bare_settings(), ENVIRONMENT)

    assert (fault.status, set_up) == ("failed", {})
    assert says in str(fault)
    assert SECRET not in str(fault)


def bare_settings():
    given = {name.removeprefix("TOCSIN_").lower(): value for name, value in BARE.items()}
    return Settings(_env_prefix="none", **given)


async def test_one_that_is_not_set_up_stops_nothing(odd):
    odd("Odd.__init__ = lambda *_: leak()")

    assert await check_channels(bare_settings(), {}) == ([], {})


@pytest.mark.parametrize("command", ["serve --port=0", "worker"])
async def test_a_process_refuses_a_channels_setting_with_no_traceback(odd, command):
    environment = BARE | odd("Odd.__init__ = lambda *_: leak()")
    environment["TOCSIN_RELAY_URL"] = f"ftp://127.0.0.1/{SECRET}"
    options = {"env": environment, "capture_output": True, "text": True, "timeout": 60}

    done = await asyncio.to_thread(subprocess.run, [*TOCSIN, *command.split()], **options)

    assert done.returncode == 1
    assert "TOCSIN_ODD_URL: RuntimeError" in done.stderr
    assert "TOCSIN_RELAY_URL: it must be" in done.stderr
    assert "Traceback" not in done.stderr
    assert SECRET not in done.stderr


async def test_a_fault_in_write_or_send_harms_only_that_message(odd, make_stack, tmp_path):
    noisy = "import logging; Odd.close = lambda self: logging.error('closing hunter2' + 'hunter2')"
    stack = await make_stack(worker=False, environment=odd(noisy))
    worker = stack.spawn_worker(tmp_path)
    unwritten = ["raises", "exits", "database", "nothing", "number", "object", "nan"]
    expected = dict.fromkeys(unwritten, "unexpected_error")
    expected |= dict.fromkeys(["send_raises", "send_exits"], "temporary_refusal")
    expected |= dict.fromkeys(["nul", "send_odd", "well"], "accepted")
    await stack.add_type(route=[{"channel": "odd"}])
    for user in expected:
        await stack.add_user(user)

    await stack.notify(to=list(expected))

    async def look():
        rows = await stack.deliveries()
        assert {row["user"]: row["reason"] for row in rows} == expected
        return {row["user"]: row for row in rows}

    found = await eventually(look, seconds=30)
    assert found["nul"]["provider_id"] == "{'k': ['v', [1, 2]]}"
    log = worker.log.read_text()
    assert "`write` of the odd channel failed. RuntimeError" in log
    assert "closing [redacted]" in log
    assert SECRET not in log + await dump_of(stack)


async def test_a_fault_in_an_address_or_a_callback_harms_only_that_request(odd, make_stack, caplog):
    stack = await make_stack(worker=False, environment=odd())

    async def call(do):
        path, headers = f"/v1/channels/odd/callback?do={do}", {"X-A": "1", "Connection": "close"}
        reply = await stack.api.post(path, headers=headers)
        assert SECRET not in reply.text
        return reply

    for address, says in [("refuses", "the key is"), ("raises", "the log"), ("none", "the log")]:
        reply = await stack.api.put("/v1/users/ada", json={"addresses": {"odd": address}})
        assert (reply.status_code, says in reply.text, SECRET in reply.text) == (422, True, False)
    for do in ("raises", "exits", "number", "words", "fate", "header", "status"):
        assert (await call(do)).status_code == 500, do
    assert (await call("refuses")).status_code == 401
    assert (await call("none")).json()["results"] == []
    own = await call("e%20cho")
    assert (own.status_code, own.headers["x-b"]) == (202, "2")
    assert own.text == f"{stack.url}/v1/channels/odd/callback?do=e%20cho 1"
    assert SECRET not in caplog.text


async def test_the_default_words_suit_a_test_and_a_reminder(stack_on):
    channels = (await stack_on(worker=False, users=())).services.channels
    user = Person("ada", None, None, "pl", "Europe/Warsaw", {}, {})
    deadline = datetime(2027, 1, 8, 16, tzinfo=UTC)
    reminder = Notice(uuid4(), "t", "Restart", "Now", "URL", (), "LINK", deadline, reminder=True)

    def letter(mode, *notices):
        return Letter(uuid4(), "key", mode, user, "pl", notices, 0, frozenset(), False, uuid4())

    assert channels["pager"].write(letter("immediate", reminder)).text.splitlines() == [
        "Przypomnienie: Restart",
        "Now",
        "URL",
        say("pl", "email.respond_by", deadline="piątek, 8 stycznia 2027, 17:00 (UTC+01:00)"),
        "LINK",
    ]
    assert channels["pager"].write(letter("test")).subject == "Wiadomość testowa od Tocsin"
    body = json.loads(json.dumps(channels["relay"].write(letter("test")).payload))
    assert (body["type"], body["notification"], body["text"]["buttons"]) == ("test", None, [])
