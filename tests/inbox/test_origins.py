import re

import httpx
import pytest

from config.parsing import parse_origin

SITE = "https://app.example.org"
ALLOWED = "access-control-allow-origin"


async def preflight(stack, path, origin=SITE, method="GET"):
    headers = {
        "Origin": origin,
        "Access-Control-Request-Method": method,
        "Access-Control-Request-Headers": "authorization,content-type",
    }
    answer = await stack.api.options(path, headers=headers)
    return answer.is_success and answer.headers.get(ALLOWED) == origin


@pytest.mark.settings(worker=False, allowed_origins=f"{SITE}/")
async def test_a_site_may_call_exactly_the_routes_that_a_user_token_opens(forum):
    token = (await forum.call("POST", "/v1/users/ada/tokens"))["token"]
    paths = (await forum.get("/openapi.json"))["paths"]
    opened, shared = set(), set()
    async with httpx.AsyncClient(base_url=forum.url) as client:

        async def status(method, path, token):
            headers = {"Authorization": f"Bearer {token}"}
            async with client.stream(method, path, headers=headers) as answer:
                return answer.status_code

        for template in (path for path in paths if path.startswith("/v1/")):
            path = re.sub(r"\{\w+\}", "ada", template)
            for method in map(str.upper, paths[template]):
                if await status(method, path, token) != 401 == await status(method, path, "tu_x"):
                    opened.add((method, template))
                if await preflight(forum, path, method=method):
                    shared.add((method, template))

    assert opened == shared
    assert {path.split("/")[4] for _, path in opened} == {
        "inbox",
        "preferences",
        "push-subscriptions",
        "topics",
        "users",
    }


@pytest.mark.settings(worker=False, allowed_origins=SITE)
async def test_an_allowed_site_can_read_errors_too(forum):
    await forum.sql("ALTER TABLE receipts RENAME TO broken")
    for path, key, status in [
        ("ada/inbox", "wrong", 401),
        ("a%2Fb/inbox", forum.key, 404),
        ("ada/inbox?limit=0", forum.key, 422),
        ("ada/inbox", forum.key, 500),
    ]:
        headers = {"Origin": SITE, "Authorization": f"Bearer {key}"}
        answer = await forum.api.get(f"/v1/users/{path}", headers=headers)
        assert (answer.status_code, answer.headers[ALLOWED]) == (status, SITE)


async def test_loopback_is_allowed_in_development_only(make_stack):
    development = await make_stack(worker=False)
    production = await make_stack(worker=False, env="production")
    path = "/v1/users/me/inbox"

    for origin in ("http://localhost:5173", "http://127.0.0.1:3000", "http://[::1]"):
        assert await preflight(development, path, origin)
        assert not await preflight(production, path, origin)
    for origin in (SITE, "http://localhost.example.org", "null"):
        assert not await preflight(development, path, origin)


def test_an_origin_is_read_as_a_browser_would_write_it():
    assert parse_origin("HTTPS://App.Example.org:443/") == SITE
    assert parse_origin("http://bücher.example:8080") == "http://xn--bcher-kva.example:8080"
    for bad in ("app.example.org", f"{SITE}/inbox", "https://*.example.org"):
        with pytest.raises(ValueError, match="is no origin"):
            parse_origin(bad)
