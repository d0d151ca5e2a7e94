"""The TypeScript package as an application gets it: packed, and used from Node and from React."""

import asyncio
import json
import os
import shutil
import socket
import tarfile
from contextlib import AsyncExitStack
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.inbox.conftest import site  # noqa: F401
from tests.support.flaky import LOSE_REPLY, Flaky, answer
from tests.support.waiting import PATIENCE

PACKAGE = Path(__file__).parents[2] / "clients/typescript"
INSTALLED = PACKAGE / "node_modules"
THE_APPS_OWN = ["react", "react-dom", "@types"]
FAULTS = {
    "LOSES_REPLIES": [LOSE_REPLY],
    "LOSES_A_DELETE": [LOSE_REPLY],
    "LOSES_A_POST": [LOSE_REPLY],
    "BUSY": [answer(429, retry_after=1)],
    "NOT_TOCSIN": [
        answer(200, "<h1>Welcome</h1>", content_type="text/html"),
        answer(308, location="/elsewhere"),
        answer(503, retry_after=3600),
    ],
}
PAGE = '<div id="root" data-tocsin="{api}"></div><script src="/page.js"></script>'

needs_node = pytest.mark.skipif(
    not (shutil.which("npm") and INSTALLED.exists()),
    reason="it needs Node, and `npm ci` in clients/typescript, which `make test` runs",
)


async def run(folder, *command, **environment):
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *command, cwd=folder, env=os.environ | environment, stdout=pipe, stderr=pipe
    )
    try:
        printed, errors = await asyncio.wait_for(process.communicate(), 3 * PATIENCE)
    finally:
        if process.returncode is None:
            process.kill()
    assert process.returncode == 0, (printed + errors).decode()
    return printed.decode()


@pytest.fixture
async def app(tmp_path):
    """Compiled, with nothing installed but the package, what that declares, and React."""
    app = shutil.copytree(Path(__file__).with_name("app"), tmp_path / "app")
    await run(PACKAGE, "npm", "pack", "--pack-destination", tmp_path)
    with tarfile.open(next(tmp_path.glob("*.tgz"))) as packed:
        for member in packed:
            file = app / "node_modules/tocsin-client" / member.name.removeprefix("package/")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(packed.extractfile(member).read())
    declared = json.loads((PACKAGE / "package.json").read_text())["dependencies"]
    for name in [*declared, *THE_APPS_OWN]:
        (app / "node_modules" / name).symlink_to(INSTALLED / name)
    await run(app, INSTALLED / ".bin/tsc")
    return app


@needs_node
async def test_a_server_and_a_react_page_use_the_packed_package(app, forum, site):  # noqa: F811
    async with AsyncExitStack() as stack:
        proxies = {
            name: await stack.enter_async_context(Flaky(forum.url, *faults))
            for name, faults in FAULTS.items()
        }
        urls = {name: proxy.url for name, proxy in proxies.items()}
        deaf = stack.enter_context(socket.socket())
        deaf.bind(("127.0.0.1", 0))
        urls["DOWN"] = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        await run(
            app, "node", "built/server.js", TOCSIN_URL=forum.url, TOCSIN_API_KEY=forum.key, **urls
        )
    assert await forum.sql("SELECT count(*) FROM notifications") == [(1,)]
    assert proxies["BUSY"].arrivals[-1] - proxies["BUSY"].arrivals[0] > 0.9

    script = await run(app, INSTALLED / ".bin/esbuild", "page.tsx", "--bundle")
    site.answers["/page.js"] = (200, "text/javascript", script)
    page = await site.open(PAGE)
    await forum.notify(group="thread-7")
    await forum.notify(data={"who": "Cy"})
    await expect(page.get_by_role("listitem")).to_contain_text(["Cy replied", "Bo replied"])
    tokens = site.tokens_given
    for name, unread in [("Archive", "1"), ("Undo", "2"), ("Open the thread", "1")]:
        await page.get_by_role("button", name=name).first.click()
        await expect(page.locator("output")).to_have_text(unread)
    assert site.tokens_given == tokens
    async with page.expect_event("requestfailed", lambda request: "stream" in request.url):
        await page.get_by_role("button", name="Sign out").click()


def test_the_lock_file_names_no_registry():
    packages = json.loads((PACKAGE / "package-lock.json").read_text())["packages"]
    assert [name for name, package in packages.items() if "resolved" in package] == []
