"""Each console page with a million deliveries beside ten thousand, all from the last day."""

import re
import statistics
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime

import httpx

from bench.mail import COMMENT
from bench.rig import Figure, Installation, Rig

ROUNDS = 15
CAMPAIGNS = 10

# Ten events to everyone, then many to one busy person. Ids are in the order of time, as ours are.
_FILL = """
    CREATE FUNCTION pg_temp.id_at(at timestamptz, n bigint) RETURNS uuid LANGUAGE sql AS $$
        SELECT (lpad(to_hex((extract(epoch FROM at) * 1000)::bigint), 12, '0')
                || lpad(to_hex(n), 20, '0'))::uuid
    $$;
    CREATE TEMP TABLE posted AS
        SELECT n, pg_temp.id_at(at, n) AS id, at FROM generate_series(1, {events}) n, LATERAL (
            SELECT now() - interval '1 minute' - CASE WHEN n <= {campaigns}
                THEN n * interval '2 hours' ELSE n * interval '1 hour' / {events} END AS at
        ) moment;
    INSERT INTO notifications
        (id, type, version_id, data, idempotency_key, created_at, starts_at, step)
        SELECT id, key, version_id, '{{"who": "Bo"}}', 'post-' || n, at, at, NULL
        FROM posted, types WHERE key = 'comment';
    CREATE TEMP TABLE mail AS
        SELECT pg_temp.id_at(at, row_number() OVER ()) AS id, event, user_id, at,
               CASE WHEN row_number() OVER () % 101 = 0 THEN 'failed' ELSE 'sent' END AS status
        FROM (
            SELECT p.id AS event, u.id AS user_id, at FROM posted p, users u WHERE n <= {campaigns}
            UNION ALL SELECT id, 'u1', at FROM posted WHERE n > {campaigns}
            ORDER BY 1, 2
        ) pairs;
    INSERT INTO deliveries (id, key, user_id, notification_id, mode, status, created_at, sent_at)
        SELECT id, 'immediate:' || event || ':' || user_id, user_id, event, 'immediate', status, at,
               CASE WHEN status = 'sent' THEN at END FROM mail;
    INSERT INTO email_items (notification_id, user_id, number, reminder, delivery_id)
        SELECT event, user_id, 0, false, id FROM mail;
    INSERT INTO receipts (notification_id, user_id) SELECT event, user_id FROM mail;
    INSERT INTO timeline (notification_id, user_id, at, channel, event)
        SELECT event, user_id, at, 'email', status FROM mail;
    INSERT INTO messages
        (id, idempotency_key, sender, recipient, subject, html, text, headers, date)
        SELECT id, id, 'tocsin@example.org', user_id, 'Bo replied', 'Hi', 'Hi', '{{}}', at
        FROM mail;
    INSERT INTO digests (id, key, user_id, mode, key_date, due_at)
        SELECT handle, id, id, 'daily', now(), now() - interval '1 hour' FROM users;
    INSERT INTO suppressions (address, reason, created_at)
        SELECT DISTINCT user_id || '@example.org', 'bounced', now()
        FROM mail WHERE status = 'failed';
    INSERT INTO subscriptions (topic, user_id) SELECT 'staff', id FROM users;
    INSERT INTO audit_log (via, action, summary) SELECT 'cli', 'key.created', n FROM posted;
    INSERT INTO hosts (identity, hardware_uuid, hostname, platform, owner, node_key_digest)
        SELECT id, id, id, 'darwin', id, id::bytea FROM users LIMIT 1000;
"""


async def _fill(tocsin: Installation, deliveries: int) -> dict[str, str]:
    """The path of each page, by its name."""
    await tocsin.call("PUT", "/v1/types/comment", COMMENT)
    await tocsin.add_users(deliveries // CAMPAIGNS)
    await tocsin.sql(_FILL.format(events=CAMPAIGNS + deliveries // 100, campaigns=CAMPAIGNS))
    await tocsin.sql("UPDATE users SET name = 'Ada Maria ' || id")
    await tocsin.sql("VACUUM ANALYZE")
    event = await tocsin.sql("SELECT id FROM notifications WHERE idempotency_key = 'post-1'")
    delivery = await tocsin.sql("SELECT id FROM deliveries WHERE status = 'failed' LIMIT 1")
    paths = f"""
        / /?period=week /?period=month /events /events/EVENT /events/EVENT?reach=acted
        /events/EVENT?reach=not_reached /events/EVENT/timeline?user=u1 /people /person?id=u1
        /search?q=u /search?q=u77@ /search?q=post-1 /search?q=nobody /deliveries
        /deliveries?status=failed /deliveries?status=skipped /deliveries?user=u1
        /deliveries?user=u1&status=failed /deliveries?user=u2&status=sent
        /deliveries?until={datetime.now(UTC).date()} /deliveries/EMAIL /deliveries/EMAIL/message
        /compose /compose?type=comment /types /types/comment /new-type /hosts /hosts/1
        /suppressions /suppressions?prefix=zz /keys /audit-log /audit-log?about=u1
        /audit-log?action=key.revoked /deliveries?status=waiting /deliveries?user=u1@example.org
        /events/EVENT?reach=seen
    """
    return {
        name: name.replace("EVENT", str(event)).replace("EMAIL", str(delivery))
        for name in paths.split()
    }


@asynccontextmanager
async def _console(
    rig: Rig, deliveries: int
) -> AsyncIterator[tuple[httpx.AsyncClient, dict[str, str]]]:
    folder = rig.folder / f"console-{deliveries}"
    folder.mkdir()
    async with (
        Rig(folder, rig.postgres).installation() as tocsin,
        httpx.AsyncClient(base_url=f"{tocsin.url}/console", timeout=60) as client,
    ):
        paths = await _fill(tocsin, deliveries)
        [csrf] = re.findall(r'name="csrf" value="(\w+)"', (await client.get("/login")).text)
        key = tocsin.api.headers["Authorization"].removeprefix("Bearer ")
        await client.post("/login", data={"csrf": csrf, "key": key})
        yield client, paths


async def measure(rig: Rig) -> list[Figure]:
    async with _console(rig, 10_000) as small, _console(rig, 1_000_000) as large:
        medians = {}
        for name in small[1]:
            taken: tuple[list[float], list[float]] = ([], [])
            # In turns, so that both meet the same load on the machine.
            for _ in range(ROUNDS):
                for (client, paths), times in zip((small, large), taken, strict=True):
                    began = time.perf_counter()
                    (await client.get(paths[name])).raise_for_status()
                    times.append((time.perf_counter() - began) * 1000)
            medians[name] = [statistics.median(times) for times in taken]
    ranked = sorted(medians.items(), key=lambda item: item[1][0] / item[1][1])
    few, many = ranked[0][1]
    lines = (f"{name}: {large:.1f} ms against {small:.1f} ms" for name, (small, large) in ranked)
    title = f"The worst of {len(ranked)} console pages, a million deliveries beside 10,000"
    return [Figure(title, many / few, "times the time", "\n    ".join(lines), at_most=2)]
