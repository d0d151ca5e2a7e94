"""The Python in docs/client.md and docs/access.md runs as it is printed."""

import asyncio
import inspect
import json
import re
from pathlib import Path

import httpx
import pytest
from tocsin_client import Tocsin

from channels.signed import signed_headers

DOCS = Path(__file__).parents[2] / "docs"
pytestmark = pytest.mark.settings(worker=False)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.M | re.S)


@pytest.fixture
def run(stack, monkeypatch):
    monkeypatch.setenv("TOCSIN_URL", stack.url)
    monkeypatch.setenv("TOCSIN_API_KEY", stack.key)

    async def run(page):
        names = {}
        await asyncio.to_thread(
            exec, compile("\n".join(blocks(page, "python")), page, "exec"), names
        )
        return names

    return run


async def test_client_page_runs_and_names_every_method(stack, run):
    (await run("client.md"))["tocsin"].close()
    assert await stack.sql("SELECT count(*) FROM notifications") == [(5,)]
    methods = {name for name, _ in inspect.getmembers(Tocsin) if not name.startswith("_")}
    table = (DOCS / "client.md").read_text("utf-8").partition("| area |")[2].partition("\n\n")[0]
    assert set(re.findall(r"`(\w+)`", table)) == methods - {"close"}


async def test_access_page_answers_its_own_request_as_it_says(stack, run):
    transport = httpx.ASGITransport((await run("access.md"))["app"])
    request, answer = blocks("access.md", "json")
    url, secret = "http://127.0.0.1/tocsin/access", stack.services.signing_secret
    async with httpx.AsyncClient(transport=transport) as client:
        reply = await client.post(
            url, content=request, headers=signed_headers(secret, "access_1", request)
        )
        assert (reply.status_code, reply.json()) == (200, json.loads(answer))
        assert (await client.post(url, content=request)).status_code == 401
