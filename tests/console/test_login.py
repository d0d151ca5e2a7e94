from dataclasses import replace

import httpx
import pytest

from api.app import build_app
from tests.support.console import Console, field_in, login_link, new_key, words_in

pytestmark = pytest.mark.settings(worker=False)


async def is_logged_in(client):
    return (await client.get("/events")).url.path == "/console/events"


async def test_a_session_holds_no_key_and_ends_by_logout_expiry_or_revocation(stack):
    async with Console(stack.url) as console:
        page = await console.log_in(f" {stack.key}\n", next="/deliveries?status=failed")
        assert page.url.raw_path == b"/console/deliveries?status=failed"
        cookie = page.history[0].headers["set-cookie"]
        assert "HttpOnly" in cookie and "SameSite=lax" in cookie and "Secure" not in cookie
        assert stack.key[3:] not in cookie + page.text

        copied = {"tocsin_session": console.cookies["tocsin_session"]}
        assert "You are logged out" in (await console.submit("/logout")).text
        async with Console(stack.url, cookies=copied) as other:
            assert not await is_logged_in(other)

        await console.log_in(stack.key)
        await stack.sql("UPDATE console_sessions SET expires_at = now()")
        assert not await is_logged_in(console)

        key = await new_key(stack, "read")
        await console.log_in(key["key"])
        assert await is_logged_in(console)
        await stack.call("DELETE", f"/v1/keys/{key['id']}")
        assert not await is_logged_in(console)


async def test_login_needs_its_form_stays_on_this_site_and_limits_wrong_keys(stack):
    async with Console(stack.url) as console:
        assert (await console.post("/login", data={"key": stack.key})).status_code == 403
        form = {"csrf": field_in(await console.get("/login"), "csrf"), "key": stack.key}
        neighbour = {"Sec-Fetch-Site": "same-site"}
        assert (await console.post("/login", data=form, headers=neighbour)).status_code == 403
        assert not await is_logged_in(console)

        for wanted in ("//example.org", "https://example.org", "/../docs", "/\\x", "/a\r\nb: c"):
            reply = await console.post(
                "/login", data=form | {"next": wanted}, follow_redirects=False
            )
            assert reply.headers["location"] == "/console"

        wrong = [await console.post("/login", data=form | {"key": "tk_no"}) for _ in range(11)]
        assert [reply.status_code for reply in wrong] == [401] * 10 + [429]
        assert "not a valid API key" in wrong[0].text
        assert (await console.post("/login", data=form)).status_code == 429


async def test_the_login_link_works_in_development_only(make_stack):
    local = await make_stack(worker=False)
    public = await make_stack(worker=False, env="production")
    link = await login_link(local)
    assert local.key not in link

    async with Console(local.url) as console:
        await console.get(link[:-4] + "AAAA")
        assert not await is_logged_in(console)
        await console.get(link)
        assert await is_logged_in(console)
    async with Console(public.url) as console:
        refused = await console.get(await login_link(public))
        assert refused.status_code == 404 and "development only" in refused.text
        assert not await is_logged_in(console)


@pytest.mark.parametrize("public_url", ["https://example.org/tocsin", "http://example.org/tocsin"])
async def test_cookies_are_secure_and_links_keep_the_prefix_off_loopback(stack, public_url):
    settings = stack.settings.model_copy(update={"public_url": public_url})
    app = build_app(replace(stack.services, settings=settings))
    async with Console(stack.url, transport=httpx.ASGITransport(app)) as console:
        page = await console.get("/login")

    assert "Path=/tocsin/console; SameSite=lax; Secure" in page.headers["set-cookie"]
    assert 'action="/tocsin/console/login"' in page.text


async def test_the_console_hides_what_a_key_cannot_do(forum):
    async with Console(forum.url) as console:
        page = await console.log_in((await new_key(forum, "read"))["key"])
        assert "Deliveries" in words_in(page)
        assert not [word for word in ("Compose", "Keys", "Audit log") if word in words_in(page)]
        for path in ("/person?id=ada", "/suppressions", "/deliveries"):
            assert (await console.get(path)).text.count('method="post"') == 1, "only Log out"
        editor = await console.submit("/types/comment", {"sample": '{"who": "Cy"}'})
        assert "Cy replied" in editor.text and "Save the" not in editor.text
        assert "needs a key with the admin scope" in (await console.get("/keys")).text

        page = await console.log_in((await new_key(forum, "send"))["key"])
        assert page.url.path == "/console/compose" and "Deliveries" not in words_in(page)
        notice = {"type": "comment", "to": "ada", "data.who": "Bo"}
        tried = await console.submit("/compose", notice)
        assert "Names and reasons need a key with the read scope" in tried.text
        sent = await console.submit("/compose/send", notice, once=field_in(tried, "once"))
        assert sent.status_code == 200 and "on its way" in sent.text


async def test_a_form_from_another_site_is_not_kept_through_the_login(stack):
    async with Console(stack.url) as console:
        for site, is_kept in (("same-origin", True), ("same-site", False), ("cross-site", False)):
            sent = {"data": {"name": "planted"}, "headers": {"Sec-Fetch-Site": site}}
            assert ("planted" in (await console.post("/keys", **sent)).text) == is_kept
        await console.log_in(stack.key)
        refused = await console.post("/keys", **sent)
        assert refused.status_code == 403 and "planted" not in refused.text
