import asyncio
import json

import pytest

POLICY = (
    "default-src 'none'; script-src 'self' {api}; connect-src 'self' {api}; img-src https:; "
    "require-trusted-types-for 'script'"
)
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Forum</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<header>{markup}</header><main><h1>Forum</h1></main>"""
TWO_LINES = """<script src="{api}/inbox.js" defer></script>
<tocsin-inbox token-url="/token"></tocsin-inbox>"""


class Site:
    """An application on another origin, with a strict policy, where `user` is signed in."""

    def __init__(self, stack, context):
        self.stack, self.context = stack, context
        self.user, self.tokens_given, self.markup, self.faults = "ada", 0, TWO_LINES, []
        # A status, a media type and a body by path, in place of the usual.
        self.answers = {}

    async def open(self, markup=TWO_LINES):
        self.markup = markup
        page = await self.context.new_page()
        page.on("pageerror", lambda error: self.faults.append(error.message))
        await page.goto(self.url)
        return page

    async def token(self, user):
        return await self.stack.call("POST", f"/v1/users/{user}/tokens")

    async def _answer(self, path):
        if path != b"/token":
            return 200, "text/html", PAGE.format(markup=self.markup.format(api=self.stack.url))
        if not self.user:
            return 401, "text/plain", ""
        self.tokens_given += 1
        return 200, "application/json", json.dumps(await self.token(self.user))

    async def serve(self, reader, writer):
        try:
            path = (await reader.readuntil(b"\r\n\r\n")).split()[1]
            status, kind, body = self.answers.get(path.decode()) or await self._answer(path)
            policy = POLICY.format(api=self.stack.url)
            head = f"content-type: {kind}\r\ncontent-security-policy: {policy}\r\nconnection: close"
            writer.write(f"HTTP/1.1 {status}\r\n{head}\r\n\r\n{body}".encode())
        except asyncio.IncompleteReadError:
            pass  # A browser opens connections that it never uses.
        finally:
            writer.close()


@pytest.fixture
async def site(forum, browser):
    await forum.add_type(email=False)
    async with await browser.new_context() as context:
        site = Site(forum, context)
        server = await asyncio.start_server(site.serve, "127.0.0.1", 0)
        site.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        yield site
        server.close()
    assert site.faults == []
