"""Where a person's general choices do not hold in a tenant, so that a page can say so."""

from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass, field

from models.db import Db, as_json
from models.people import preferences
from models.people.choices import CHOSEN
from models.tenants import tenants
from rules.preferences import Chosen, TypeRules
from rules.reasons import Reason
from rules.tenants import Tenant
from rules.types import BuiltIn


@dataclass(frozen=True, slots=True)
class Reach:
    """Of a mute that does not hold everywhere. One of the lists is empty."""

    only_in: list[Tenant] = field(default_factory=list)
    except_in: list[Tenant] = field(default_factory=list)


async def with_own_choices(db: Db, user_id: str) -> list[Tenant]:
    """The tenants in which they have chosen for a type, or for all optional email."""
    ids = await db.values(
        f"""
        SELECT tenant FROM preferences p
        WHERE user_id = %(user)s AND jsonb_strip_nulls({CHOSEN}) <> '{{}}'
        UNION SELECT tenant FROM general_preferences WHERE user_id = %(user)s
        """,
        user=user_id,
    )
    return list((await tenants.find_many(db, ids)).values())


async def still_emailing(db: Db, user_id: str, type_keys: Set[str]) -> list[Tenant]:
    """The tenants that email any of these types by the person's own choice there."""
    own = dict(
        await db.tuples(
            """
            SELECT tenant, array_agg(type) FROM preferences
            WHERE user_id = %(user)s AND type = ANY(%(types)s) AND email_mode <> 'none'
            GROUP BY tenant
            """,
            user=user_id,
            types=list(type_keys),
        )
    )

    def is_chosen(rules: TypeRules, chosen: Chosen | None) -> bool:
        return not rules.imposed and rules.choice(BuiltIn.EMAIL, chosen).on

    return await _where(db, user_id, own, is_chosen)


async def locking(db: Db, user_id: str, type_keys: Set[str], *, emailing: bool) -> list[Tenant]:
    """The tenants that have sent them an event, and whose own policy fixes any of these types.

    With `emailing`, only those in which such a type is emailed.
    """
    own = dict(
        await db.tuples(
            """
            SELECT tenant, array_agg(type)
            FROM (SELECT DISTINCT tenant FROM receipts WHERE user_id = %(user)s) theirs
            JOIN tenant_policies USING (tenant) WHERE type = ANY(%(types)s) GROUP BY tenant
            """,
            user=user_id,
            types=list(type_keys),
        )
    )

    def is_locked(rules: TypeRules, chosen: Chosen | None) -> bool:
        if emailing:
            return bool(rules.imposed) and rules.choice(BuiltIn.EMAIL, chosen).on
        return rules.imposed is Reason.LOCKED_FOR_TENANT

    return await _where(db, user_id, own, is_locked)


async def reach_of_mutes(db: Db, pairs: Iterable[tuple[str, str]]) -> dict[tuple[str, str], Reach]:
    """By topic and user. A mute that holds everywhere is left out."""
    # Beside a general mute only its exceptions matter, and without one there are none.
    rows = await db.tuples(
        """
        SELECT topic, user_id, tenant, lifted
        FROM json_array_elements(%(pairs)s) pair
        JOIN mutes m ON topic = pair->>0 AND user_id = pair->>1
        WHERE tenant <> '' AND lifted = EXISTS (
            SELECT FROM mutes WHERE (topic, user_id, tenant) = (m.topic, m.user_id, '')
        ) ORDER BY tenant
        """,
        pairs=as_json(list(pairs)),
    )
    standing = await tenants.find_many(db, (row[2] for row in rows))
    found: dict[tuple[str, str], Reach] = {}
    for topic, user_id, tenant, lifted in rows:
        if tenant in standing:
            reach = found.setdefault((topic, user_id), Reach())
            (reach.except_in if lifted else reach.only_in).append(standing[tenant])
    return found


async def _where(
    db: Db,
    user_id: str,
    types_by_tenant: Mapping[str, list[str]],
    holds: Callable[[TypeRules, Chosen | None], bool],
) -> list[Tenant]:
    """The tenants in which it holds for any of their types."""
    return [
        tenant
        for tenant in (await tenants.find_many(db, types_by_tenant)).values()
        if any(
            rules.key in types_by_tenant[tenant.id] and holds(rules, chosen)
            for rules, chosen in await preferences.of_user(db, user_id, tenant.id)
        )
    ]
