import re
import sys
import tomllib
from contextlib import aclosing
from pathlib import Path

import pytest

from channels.email.adapters import open_adapter
from channels.email.plugins import GROUP, installed_plugins
from rules.errors import Invalid
from tests.support.emails import an_email, failure, verdict

GUIDE = Path(__file__).parents[2] / "docs" / "adapters.md"
CLIENT = "client_id=1&client_secret=hunter2"
UNRULY = """
import asyncio, time

class Async:
    timeout = 0.05
    rate = 14

    def __init__(self, url):
        if "refuse" in url:
            raise ValueError(f"cannot use {url}")

    async def send(self, email):
        match email.subject:
            case "network":
                raise ConnectionResetError("reset")
            case "bug":
                raise KeyError("oops")
            case "cancel":
                raise asyncio.CancelledError
            case "hang":
                await asyncio.sleep(60)
        return object()

    def close(self):
        raise OSError("already closed")

class WithFiles:
    takes_attachments = True

    def __init__(self, url):
        pass

    def send(self, email):
        [file] = email.attachments
        return f"{file.filename} {file.content.decode()} {email.reply_to}"

class Blocking:
    timeout = 0.05

    def __init__(self, url):
        pass

    def send(self, email):
        time.sleep(0.5)
"""


@pytest.fixture(scope="module", autouse=True)
def installed(tmp_path_factory):
    """The guide's example and two unruly plugins, laid out as an installer would."""
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", GUIDE.read_text(), re.DOTALL))
    entries = tomllib.loads(blocks["toml"])["project"]["entry-points"][GROUP]
    entries |= {"unruly": "tocsin_unruly:Async", "blocking": "tocsin_unruly:Blocking"}
    entries |= {"files": "tocsin_unruly:WithFiles"}
    site = tmp_path_factory.mktemp("site")
    (site / "tocsin_folder.py").write_text(blocks["python"])
    (site / "tocsin_unruly.py").write_text(UNRULY)
    info = site / "tocsin_folder-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: tocsin-folder\nVersion: 1.0\n")
    lines = [f"[{GROUP}]", *(f"{name} = {value}" for name, value in entries.items())]
    (info / "entry_points.txt").write_text("\n".join(lines))
    sys.path.append(str(site))
    installed_plugins.cache_clear()
    yield
    sys.path.remove(str(site))
    installed_plugins.cache_clear()


async def test_the_guides_example_sends_and_refuses(tmp_path):
    folder = tmp_path / "out"
    async with aclosing(open_adapter(f"folder://{folder}")) as adapter:
        assert verdict(await failure(adapter)) == {"outage"}
        folder.mkdir()
        provider_id = await adapter.send(an_email())
    assert "Bo replied" in (folder / provider_id).read_text()
    assert (adapter.rate, adapter.idempotent) == (None, True)


@pytest.mark.parametrize(
    ("scheme", "fault", "expected"),
    [
        ("unruly", "bug", {"maybe_accepted"}),
        ("unruly", "network", {"maybe_accepted", "outage"}),
        ("unruly", "hang", {"maybe_accepted", "outage"}),
        ("unruly", "cancel", {"maybe_accepted", "outage"}),
        ("blocking", "hang", {"maybe_accepted", "outage"}),
    ],
)
async def test_whatever_a_plugin_does_ends_as_a_send_error(scheme, fault, expected):
    async with aclosing(open_adapter(f"{scheme}://key")) as adapter:
        assert verdict(await failure(adapter, subject=fault)) == expected


async def test_a_plugin_may_set_a_rate_and_need_not_return_an_id():
    async with aclosing(open_adapter("unruly://Key-0123456789")) as adapter:
        assert await adapter.send(an_email()) is None
    assert (adapter.rate, adapter.secrets) == (14, ("Key-0123456789",))


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("hunter2", "no scheme"),
        ("pigeon://hunter2", "pigeon://.*smtp://.*folder://"),
        ("smtp://me:hunter2@", "no host"),
        ("smtp://me:hunter2/x@localhost", "Percent-encode"),
        ("smtp://me:12#hunter2@localhost", "Percent-encode"),
        ("smtp://me:[hunter2]@localhost", "Percent-encode"),
        ("smtp://hunter2@localhost", "both a user name and a password"),
        ("smtp://localhost?hunter2", "unknown option"),
        ("smtp://localhost?timeout=nan", "timeout"),
        ("smtp://localhost?starttls=false", "starttls"),
        ("smtps://localhost?cafile=missing.pem", "cafile"),
        ("smtp://me:hunter2@localhost?ehlo=", "ehlo"),
        ("smtp://me:hunter2@localhost?ehlo=a.test%0D%0AQUIT", "ehlo"),
        ("smtp://me:hunter2@localhost?ehlo=192.0.2.1", "ehlo"),
        ("smtp://me:hunter2@localhost?ehlo=[192.0.2]", "ehlo"),
        ("smtp://me@localhost?client_secret=hunter2", "OAuth needs token_url"),
        ("smtp://me@localhost?token_url=https://a.test&client_id=1", "OAuth needs"),
        (f"smtp://me@localhost?{CLIENT}&token_url=http://a.test", "token_url must start"),
        (f"smtp://me@localhost?{CLIENT}&token_url=https://a:hunter2@a.test", "token_url takes no"),
        (f"smtp://me:hunter2@localhost?{CLIENT}&token_url=https://a.test", "no password"),
        (f"smtp://localhost?{CLIENT}&token_url=https://a.test", "user name"),
        ("resend://", "API key"),
        ("resend://hunter2@resend", "API key alone"),
        ("resend://hunter2?api_url=http://proxy.test", "https://"),
        ("resend://hunter2?api_url=http://localhost:port", "port"),
        ("unruly://me:hunter2@refuse", "ValueError: cannot use"),
    ],
)
def test_a_bad_url_is_refused_with_the_cause_and_without_the_secret(url, cause):
    with pytest.raises(Invalid, match=cause) as caught:
        open_adapter(url)
    assert "hunter2" not in str(caught.value)


@pytest.mark.settings(worker=False, email_url="blocking://")
async def test_an_adapter_that_knows_nothing_of_files_is_given_no_event_with_any(forum):
    event = {"type": "comment", "to": ["ada"], "data": {"who": "Bo"}}
    files = [{"filename": "a.txt", "content": "YQ=="}]
    reply = await forum.api.post("/v1/notifications", json=event | {"attachments": files})
    assert (reply.status_code, reply.json()["errors"][0]["field"]) == (422, "attachments")


@pytest.mark.settings(email_url="files://")
async def test_an_adapter_that_takes_files_is_handed_them(forum):
    await forum.notify(
        attachments=[{"filename": "a.txt", "content": "Yg=="}], reply_to="c@example.org"
    )
    await forum.wait_for_delivery(status="sent", provider_id="a.txt b c@example.org")
