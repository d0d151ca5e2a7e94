"""Addresses that nothing is sent to, because they bounced, complained or were refused."""

from datetime import datetime
from uuid import UUID

from models.db import Db
from models.people.addresses import address_on
from models.tables.email import Suppression
from rules.errors import Conflict, NotFound
from rules.reasons import Reason, explain
from rules.types import BuiltIn


async def add(
    db: Db,
    address: str,
    reason: str,
    delivery_id: UUID | None,
    now: datetime,
    channel: str = BuiltIn.EMAIL,
) -> None:
    """The person's own wish outranks other reasons, since whoever lifts it should know of it."""
    await db.run(
        """
        INSERT INTO suppressions (address, channel, reason, delivery_id, created_at)
        VALUES (lower(%(address)s), %(channel)s, %(reason)s, %(delivery)s, %(now)s)
        ON CONFLICT (address, channel) DO UPDATE
        SET reason = excluded.reason, delivery_id = excluded.delivery_id
        WHERE excluded.reason = ANY(%(wishes)s) OR suppressions.reason = %(refused)s
        """,
        address=address,
        channel=channel,
        reason=reason,
        delivery=delivery_id,
        now=now,
        wishes=[Reason.COMPLAINED.value, Reason.OPTED_OUT.value],
        # Retrying the refused email lifts this one, which must not undo any other.
        refused=Reason.PERMANENT_REFUSAL,
    )


async def get(db: Db, channel: str, address: str) -> Suppression:
    query = "SELECT * FROM suppressions WHERE address = lower(%(address)s) AND channel = %(on)s"
    if row := await db.one(Suppression, query, address=address, on=channel):
        return row
    raise NotFound("this address is not on the suppression list")


async def of_user(db: Db, user_id: str) -> list[Suppression]:
    """Those that keep messages from them now."""
    return await db.all(
        Suppression,
        f"""
        SELECT s.* FROM users u JOIN suppressions s ON s.address = ANY(ARRAY(
            SELECT lower(address) FROM addresses WHERE user_id = u.id
        ) || lower(u.email))
        WHERE u.id = %(id)s AND s.address = lower({address_on("s.channel", "u")})
        ORDER BY s.channel
        """,
        id=user_id,
    )


async def among(db: Db, channel: str, addresses: list[str]) -> set[str]:
    """Those of these that are on the list, spelt as they were given."""
    query = """
        SELECT given FROM unnest(%(addresses)s::text[]) given
        WHERE (SELECT true FROM suppressions WHERE address = lower(given) AND channel = %(on)s)
    """
    return set(await db.values(query, addresses=addresses, on=channel))


async def refuse_if_unreachable(db: Db, user_id: str, channel: str = BuiltIn.EMAIL) -> None:
    """For an operator's request to send, which would otherwise end the message as skipped."""
    for has_address, reason in await db.tuples(
        f"""
        SELECT own IS NOT NULL,
               (SELECT reason FROM suppressions WHERE address = lower(own) AND channel = %(on)s)
        FROM (SELECT {address_on("%(on)s::text", "u")} AS own FROM users u WHERE id = %(id)s) u
        """,
        id=user_id,
        on=channel,
    ):
        if not has_address and channel == BuiltIn.EMAIL:
            raise Conflict("this user has no email address: give them one first")
        if reason:
            raise Conflict(
                f"this user's address is suppressed ({reason}: {explain(reason, channel)}):"
                " lift the suppression or change the address first"
            )


async def lift(db: Db, channel: str, address: str) -> None:
    row = await get(db, channel, address)
    query = "DELETE FROM suppressions WHERE address = %(address)s AND channel = %(on)s"
    await db.run(query, address=row.address, on=channel)


async def opt_in(db: Db, channel: str, address: str) -> None:
    """A refusal or a bounce is lifted too, since the address has just been heard from."""
    await db.run(
        """
        DELETE FROM suppressions
        WHERE address = lower(%(address)s) AND channel = %(on)s AND reason <> %(kept)s
        """,
        address=address,
        on=channel,
        kept=Reason.COMPLAINED,
    )


async def list_page(db: Db, channel: str, prefix: str, after: str, limit: int) -> list[Suppression]:
    return await db.all(
        Suppression,
        """
        SELECT * FROM suppressions
        WHERE starts_with(address, lower(%(prefix)s)) AND address > %(after)s AND channel = %(on)s
        ORDER BY address LIMIT %(limit)s
        """,
        on=channel,
        prefix=prefix,
        after=after,
        limit=limit,
    )
