"""Notification types and their policies."""

from collections.abc import Iterable
from functools import lru_cache

from pydantic_core import from_json

from models.db import Db, as_json
from models.delivery import digests
from models.events import unfinished
from models.sealed import ACCESS_URL, vault_of
from models.tenants import policies
from rules.errors import Conflict, NotFound
from rules.events import Event
from rules.ids import new_id
from rules.preferences import TypeRules
from rules.stored_types import restore_spec
from rules.types import Policy, TypeSpec

_SELECT = """
    SELECT t.key, v.spec::text, t.policy::text
    FROM types t JOIN type_versions v ON v.id = t.version_id
"""


@lru_cache(maxsize=256)
def parse_spec(stored: str) -> TypeSpec:
    """Cached, since every email and inbox item needs its type. `access_url` stays encrypted."""
    return restore_spec(from_json(stored))


def _rules(db: Db, key: str, stored: str, policy: str) -> TypeRules:
    spec = parse_spec(stored)
    if spec.access_url:
        spec = spec.model_copy(update={"access_url": vault_of(db).open(spec.access_url)})
    return TypeRules(key, spec, Policy.model_validate_json(policy))


async def load(db: Db, keys: Iterable[str]) -> dict[str, TypeRules]:
    """The types of stored events, which may have been deleted since."""
    rows = await db.tuples(f"{_SELECT} WHERE t.key = ANY(%(keys)s)", keys=list(keys))
    return {row[0]: _rules(db, *row) for row in rows}


async def of_event(db: Db, event: Event) -> TypeRules:
    """As it stands in the event's tenant."""
    return (await load_for(db, [(event.type, event.tenant)]))[event.type].within(event.tenant)


async def load_for(db: Db, pairs: Iterable[tuple[str, str | None]]) -> dict[str, TypeRules]:
    """For these types and tenants. `within` gives each as it stands in a tenant."""
    wanted = set(pairs)
    return await policies.add_to(db, await load(db, {key for key, _ in wanted}), wanted)


async def find(db: Db, key: str) -> TypeRules | None:
    rows = await db.tuples(f"{_SELECT} WHERE t.key = %(key)s AND NOT t.deleted", key=key)
    return _rules(db, *rows[0]) if rows else None


async def get(db: Db, key: str) -> TypeRules:
    if rules := await find(db, key):
        return rules
    raise NotFound(f"there is no type {key!r}", "type")


async def hold(db: Db, key: str) -> TypeRules | None:
    """Nobody else changes it until the transaction ends."""
    await db.run("SELECT FROM types WHERE key = %(key)s FOR NO KEY UPDATE", key=key)
    return await find(db, key)


async def list_all(db: Db) -> list[TypeRules]:
    rows = await db.tuples(f"{_SELECT} WHERE NOT t.deleted ORDER BY t.key")
    return [_rules(db, *row) for row in rows]


async def save(db: Db, key: str, spec: TypeSpec) -> TypeRules:
    before = await find(db, key)
    if before and before.spec == spec:
        return before
    await db.run(
        """
        WITH version AS (INSERT INTO type_versions (id, spec) VALUES (%(version)s, %(spec)s))
        INSERT INTO types (key, version_id, policy) VALUES (%(key)s, %(version)s, '{}')
        ON CONFLICT (key) DO UPDATE SET version_id = excluded.version_id, deleted = false,
            policy = CASE WHEN types.deleted THEN excluded.policy ELSE types.policy END
        """,
        key=key,
        version=new_id(),
        spec=as_json(ACCESS_URL.apply(vault_of(db).seal, spec.model_dump(mode="json"))),
    )
    return await _after_change(db, key, before)


async def save_policy(db: Db, key: str, policy: Policy) -> TypeRules:
    """Changes only the fields that it was given, so that none enables a type by accident."""
    before = await get(db, key)
    await db.run(
        "UPDATE types SET policy = policy::jsonb || %(given)s::jsonb"
        " WHERE key = %(key)s AND NOT deleted",
        key=key,
        given=policy.model_dump_json(exclude_unset=True),
    )
    return await _after_change(db, key, before)


async def delete(db: Db, key: str) -> None:
    """In a transaction. Its events stay, and so do people's choices, in case the key returns."""
    # A post holds the row from its first read to its commit. So it is counted below, or refused.
    await db.run("SELECT FROM types WHERE key = %(key)s FOR UPDATE", key=key)
    await get(db, key)
    if waits := await unfinished.of_type(db, key):
        named = "; ".join(
            f"{wait.events:,} for {wait.what} ({', '.join(map(str, wait.oldest))}"
            f"{', …' if wait.events > len(wait.oldest) else ''})"
            for wait in waits
        )
        raise Conflict(f"events of it still wait: {named}. Withdraw them, or let them end", "key")
    # Disabled, so that a retry by hand or a late snooze sends nothing.
    await db.run(
        "UPDATE types SET deleted = true, policy = %(policy)s WHERE key = %(key)s",
        key=key,
        policy=Policy(enabled=False).model_dump_json(),
    )
    await db.run("DELETE FROM tenant_policies WHERE type = %(key)s", key=key)
    await db.run("DELETE FROM access_failures WHERE type = %(key)s", key=key)


async def _after_change(db: Db, key: str, before: TypeRules | None) -> TypeRules:
    def modes(rules: TypeRules) -> object:
        return rules.policy.default_mode or rules.spec.default_mode, rules.imposed

    after = await get(db, key)
    if before and modes(before) != modes(after):
        await digests.wake_for_type(db, key)
    return after
