"""What a page with no tenant says of the person's tenants. A tenant's page names no other."""

from collections.abc import Iterable, Set

from api.linked.guard import Visitor
from channels.wording.bidi import say_apart
from models.db import Db
from models.people import tenant_choices
from rules.tenants import Tenant


async def with_own_choices(db: Db, visitor: Visitor) -> list[str]:
    if visitor.tenant:
        return []
    return _names(await tenant_choices.with_own_choices(db, visitor.user.id))


async def still_emailing(db: Db, visitor: Visitor, type_keys: Set[str]) -> list[str]:
    if visitor.tenant:
        return []
    return _names(await tenant_choices.still_emailing(db, visitor.user.id, type_keys))


async def locking(db: Db, visitor: Visitor, type_keys: Set[str], *, emailing: bool) -> list[str]:
    if visitor.tenant:
        return []
    return _names(await tenant_choices.locking(db, visitor.user.id, type_keys, emailing=emailing))


async def where_muted(db: Db, visitor: Visitor, topics: Iterable[str]) -> dict[str, str]:
    """By topic, a sentence for each mute that does not hold everywhere."""
    if visitor.tenant:
        return {}
    found = await tenant_choices.reach_of_mutes(db, ((topic, visitor.user.id) for topic in topics))
    return {
        topic: say_apart(
            visitor.language,
            "settings.muted_only_in" if reach.only_in else "settings.muted_except_in",
            names=", ".join(_names(reach.only_in or reach.except_in)),
        )
        for (topic, _), reach in found.items()
    }


def _names(tenants: list[Tenant]) -> list[str]:
    """As their emails call them."""
    return sorted((t.brand.get("name") or t.name or t.id for t in tenants), key=str.casefold)
