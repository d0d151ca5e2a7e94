"""Each page and request that knows of tenants, with 10,000 of them beside ten.

Every tenant has the same: a brand, a policy, two people with a choice and a mute each, and ten
events that were emailed to both. `tenants:300` makes a short run with so many.
"""

import re
import statistics
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import httpx

from bench.mail import COMMENT
from bench.rig import Figure, Installation, Rig

ROUNDS = 11
FEW, MANY = 10, 10_000

_FILL = """
    CREATE FUNCTION pg_temp.id_at(at timestamptz, n bigint) RETURNS uuid LANGUAGE sql AS $$
        SELECT (lpad(to_hex((extract(epoch FROM at) * 1000)::bigint), 12, '0')
                || lpad(to_hex(n), 20, '0'))::uuid
    $$;
    INSERT INTO tenants (id, name, brand)
        SELECT 't' || n, 'Tenant ' || n, jsonb_build_object(
            'color', '#' || left(md5(n::text), 6), 'from', 'news@t' || n || '.example'
        ) FROM generate_series(1, {tenants}) n;
    INSERT INTO tenant_policies SELECT id, 'comment', '{{"default_mode": "daily"}}' FROM tenants;
    CREATE TEMP TABLE members AS
        SELECT 't' || (n + 1) / 2 AS tenant, 'u' || n AS user_id
        FROM generate_series(1, 2 * {tenants}) n;
    INSERT INTO preferences (user_id, type, tenant, inbox)
        SELECT user_id, 'comment', tenant, true FROM members;
    INSERT INTO mutes (topic, user_id, tenant, origin)
        SELECT 'thread-' || tenant, user_id, tenant,
               jsonb_build_object('place', 'mute_link', 'at', now()) FROM members;
    CREATE TEMP TABLE posted AS
        SELECT pg_temp.id_at(at, n) AS id, 't' || n % {tenants} + 1 AS tenant, at
        FROM generate_series(1, 10 * {tenants}) n,
        LATERAL (SELECT now() - n * interval '1 hour' / {tenants} AS at) moment;
    INSERT INTO notifications (id, type, version_id, data, created_at, starts_at, step, tenant)
        SELECT id, key, version_id, '{{"who": "Bo"}}', at, at, NULL, tenant
        FROM posted, types WHERE key = 'comment';
    CREATE TEMP TABLE mail AS
        SELECT pg_temp.id_at(at, row_number() OVER ()) AS id, id AS event, user_id, tenant, at
        FROM posted JOIN members USING (tenant) ORDER BY 2;
    INSERT INTO deliveries
        (id, key, user_id, notification_id, mode, status, created_at, sent_at, tenant)
        SELECT id, id, user_id, event, 'immediate', 'sent', at, at, tenant FROM mail;
    INSERT INTO email_items (notification_id, user_id, number, reminder, delivery_id)
        SELECT event, user_id, 0, false, id FROM mail;
    INSERT INTO receipts (notification_id, user_id, item_id, inbox_at, type, tenant)
        SELECT event, user_id, id, at, 'comment', tenant FROM mail;
    INSERT INTO timeline (notification_id, user_id, at, channel, event)
        SELECT event, user_id, at, 'email', 'sent' FROM mail;
"""
_EVENT = {"type": "comment", "tenant": "t1", "to": ["u1"], "data": {"who": "Bo"}}
_PAGES = """
    / /events /events?tenant=t1 /events?tenant=Tenant+1 /events/EVENT /deliveries
    /deliveries?tenant=t1 /deliveries?tenant=t1&status=failed /person?id=u1 /person?id=u1&tenant=t1
    /tenants /tenants?find=t /tenants?find=zz /tenants/t1 /compose?type=comment /layouts
"""
_WITH_A_KEY = """
    /v1/tenants?limit=10 /v1/tenants/t1 /v1/notifications?tenant=t1 /v1/deliveries?tenant=t1
    /v1/types/comment/policy?tenant=t1 /v1/users/u1/preferences?tenant=t1 /v1/users/u1/digests
"""
_WITH_A_TOKEN = "inbox inbox/count preferences topics push-subscriptions"

Requests = dict[str, httpx.Request]


async def _requests(tocsin: Installation, browser: httpx.AsyncClient) -> Requests:
    """By name. `browser` is logged in to the console."""
    event = str(await tocsin.sql("SELECT id FROM notifications WHERE tenant = 't1' LIMIT 1"))
    token = (await tocsin.call("POST", "/v1/users/u1/tokens", {"tenant": "t1"}))["token"]
    build, bearer = tocsin.api.build_request, {"Authorization": f"Bearer {token}"}
    pages = {f"/console{path}": path.replace("EVENT", event) for path in _PAGES.split()}
    own = [f"/v1/users/me/{path}" for path in _WITH_A_TOKEN.split()]
    return {
        **{name: browser.build_request("GET", path) for name, path in pages.items()},
        **{path: build("GET", path) for path in _WITH_A_KEY.split()},
        **{path: build("GET", path, headers=bearer) for path in own},
        "the preferences page": build("GET", f"/settings/notifications?token={token}"),
        "make a token": build("POST", "/v1/users/u1/tokens", json={"tenant": "t1"}),
        "save a tenant": build("PUT", "/v1/tenants/t1", json={"name": "Tenant 1"}),
        "save a policy": build("PUT", "/v1/types/comment/policy?tenant=t1", json={"locked": False}),
        "save a choice": build(
            "PUT", "/v1/users/me/preferences/comment", json={"email_mode": "daily"}, headers=bearer
        ),
        "read all": build("POST", "/v1/users/me/inbox/read-all", headers=bearer),
        "rehearse an event": build("POST", "/v1/notifications/dry-run", json=_EVENT),
        # Last, since the worker is busy after each.
        "post an event": build("POST", "/v1/notifications", json=_EVENT),
    }


@asynccontextmanager
async def _filled(rig: Rig, tenants: int) -> AsyncIterator[tuple[Installation, Requests]]:
    folder = rig.folder / f"tenants-{tenants}"
    folder.mkdir()
    async with (
        Rig(folder, rig.postgres).installation() as tocsin,
        httpx.AsyncClient(base_url=f"{tocsin.url}/console") as browser,
    ):
        await tocsin.call("PUT", "/v1/types/comment", COMMENT)
        await tocsin.add_users(2 * tenants)
        await tocsin.sql(_FILL.format(tenants=tenants))
        await tocsin.sql("VACUUM ANALYZE")
        [csrf] = re.findall(r'name="csrf" value="(\w+)"', (await browser.get("/login")).text)
        key = tocsin.api.headers["Authorization"].removeprefix("Bearer ")
        await browser.post("/login", data={"csrf": csrf, "key": key})
        yield tocsin, await _requests(tocsin, browser)


async def _milliseconds(tocsin: Installation, request: httpx.Request) -> float:
    began = time.perf_counter()
    (await tocsin.api.send(request)).raise_for_status()
    return (time.perf_counter() - began) * 1000


async def measure(rig: Rig, tenants: str = str(MANY)) -> list[Figure]:
    async with _filled(rig, FEW) as small, _filled(rig, int(tenants)) as large:
        sides, medians = (small, large), {}
        for name in small[1]:
            # In turns, so that both meet the same load on the machine.
            taken = [
                [await _milliseconds(tocsin, requests[name]) for tocsin, requests in sides]
                for _ in range(ROUNDS)
            ]
            medians[name] = [statistics.median(times) for times in zip(*taken, strict=True)]
        taken = [
            [
                await _milliseconds(tocsin, tocsin.api.build_request("DELETE", f"/v1/tenants/t{n}"))
                for tocsin, _ in sides
            ]
            for n in range(2, FEW + 1)
        ]
        medians["delete a tenant"] = [statistics.median(t) for t in zip(*taken, strict=True)]
    ranked = sorted(medians.items(), key=lambda item: item[1][0] / item[1][1])
    few, many = ranked[0][1]
    lines = (f"{name}: {large:.1f} ms against {small:.1f} ms" for name, (small, large) in ranked)
    title = f"The worst of {len(ranked)} pages and requests, {int(tenants):,} tenants beside {FEW}"
    return [Figure(title, many / few, "times the time", "\n    ".join(lines), at_most=2)]
