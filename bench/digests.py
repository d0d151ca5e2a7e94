"""10,000 digests that are due at one moment, beside django-post_office's plain emails."""

import asyncio
import time
from datetime import UTC, datetime, timedelta

from bench.mail import COMMENT, Sink, post_comment, smtp_sink
from bench.post_office import post_office_rate
from bench.rig import Figure, Installation, Rig, peak_memory
from models.delivery import digests
from rules.clocks import Clock
from rules.modes import EmailMode
from rules.zones import zone_of

DIGESTS = 10_000
PILOT = 300
EVENTS = 3


async def _post_events(tocsin: Installation, users: list[str]) -> None:
    for _ in range(EVENTS):
        await post_comment(tocsin, users)
    await tocsin.until("SELECT NOT EXISTS (SELECT FROM notifications WHERE step IS NOT NULL)", 0.25)


async def _until_asleep(tocsin: Installation) -> None:
    await tocsin.until("SELECT NOT EXISTS (SELECT FROM wakeups)", every=0.5)
    await asyncio.sleep(2)


async def _open_digests(tocsin: Installation, users: list[str], due: datetime) -> None:
    """Real digests with their timers set for `due`, since 08:00 may be a day off."""
    clock = Clock(zone_of(None, None, {}), None, None)
    wanted: dict[digests.Who, Clock] = {(user, EmailMode.DAILY, None): clock for user in users}
    async with tocsin.database.transaction() as db:
        await digests.join(db, wanted, datetime.now(UTC))
        await db.run(
            "UPDATE digests SET send_now = true, due_at = %(due)s WHERE NOT send_now", due=due
        )


async def _by_timer(tocsin: Installation, sink: Sink, users: list[str]) -> float:
    # A few first, to learn how long it takes this machine to get them all waiting.
    began = time.perf_counter()
    await _open_digests(tocsin, users[:PILOT], datetime.now(UTC) + timedelta(days=1))
    await tocsin.until("SELECT NOT EXISTS (SELECT FROM wakeups)")
    lead = (time.perf_counter() - began) * len(users) / PILOT * 1.8 + 10
    due = datetime.now(UTC) + timedelta(seconds=lead)
    await _open_digests(tocsin, users[PILOT:], due)
    await _post_events(tocsin, users[PILOT:])
    await _until_asleep(tocsin)
    if datetime.now(UTC) > due:
        raise RuntimeError("the digests were due before all were waiting")
    await sink.count(len(users) - PILOT)
    return (datetime.now(UTC) - due).total_seconds()


async def by_move(tocsin: Installation, sink: Sink, users: list[str], *, asleep: bool) -> float:
    """An import moves everyone from where it is before 08:00 to where that has passed."""
    west = next(o for o in range(-12, 8) if 2 <= (datetime.now(UTC).hour + o) % 24 <= 6)
    await tocsin.sql("UPDATE users SET time_zone = %(zone)s", zone=f"Etc/GMT{-west:+d}")
    await _post_events(tocsin, users)
    if asleep:
        await _until_asleep(tocsin)
    rows = "".join(f"{user},Etc/GMT{-west - 7:+d}\n" for user in users)
    began = time.perf_counter()
    answer = await tocsin.api.post(
        "/v1/users/import",
        content=f"id,time_zone\n{rows}",
        headers={"Content-Type": "text/csv"},
        timeout=600,
    )
    answer.raise_for_status()
    await sink.count(len(users))
    return time.perf_counter() - began


async def measure(rig: Rig) -> list[Figure]:
    theirs, figures = await post_office_rate(rig, DIGESTS), []
    for how in ("their timers", "a change of zone"):
        with smtp_sink(rig) as sink:
            async with rig.installation(email_url=sink.url) as tocsin:
                await tocsin.call("PUT", "/v1/types/comment", COMMENT | {"default_mode": "daily"})
                async with peak_memory(tocsin.worker) as peak:
                    if how == "their timers":
                        took = await _by_timer(
                            tocsin, sink, await tocsin.add_users(PILOT + DIGESTS)
                        )
                    else:
                        took = await by_move(
                            tocsin, sink, await tocsin.add_users(DIGESTS), asleep=True
                        )
        ours = DIGESTS / took
        detail = f"{ours:.0f} a second against {theirs:.0f}; the worker's peak was {peak[0]:.0f} MB"
        name = f"10,000 digests due by {how}, beside django-post_office"
        figures.append(Figure(name, ours / theirs, "times its rate", detail, at_least=0.3))
    return figures
