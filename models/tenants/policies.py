"""What each tenant has set of each type's policy."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from models.db import Db, as_json
from models.delivery import digests
from models.tenants import tenants
from rules.preferences import TypeRules
from rules.types import Policy


async def add_to(
    db: Db, rules: Mapping[str, TypeRules], pairs: Iterable[tuple[str, str | None]]
) -> dict[str, TypeRules]:
    """The types, each ready for `within` of the tenants that it is paired with.

    In a tenant that is deleted every type is disabled, so that nothing of it is planned or sent.
    """
    if not (wanted := {pair for pair in pairs if pair[1]}):
        return dict(rules)
    found: dict[str, dict[str, TypeRules]] = defaultdict(dict)
    for key, tenant, own in await db.tuples(
        """
        SELECT pair->>0, pair->>1, CASE WHEN (SELECT NOT deleted FROM tenants WHERE id = pair->>1)
            THEN (SELECT policy FROM tenant_policies WHERE tenant = pair->>1 AND type = pair->>0)
            ELSE '{"enabled": false}' END
        FROM json_array_elements(%(pairs)s) pair
        """,
        pairs=as_json(wanted),
    ):
        found[key][tenant] = rules[key].under(tenant, own or {})
    return {key: replace(each, in_tenants=found[key]) for key, each in rules.items()}


async def applied(db: Db, rules: list[TypeRules], tenant: str | None) -> list[TypeRules]:
    """The types as they stand in one tenant."""
    loaded = await add_to(db, {each.key: each for each in rules}, ((r.key, tenant) for r in rules))
    return [each.within(tenant) for each in loaded.values()]


async def save(db: Db, general: TypeRules, tenant: str, policy: Policy | None) -> TypeRules:
    """Changes only the fields that it was given. With None, the tenant follows the installation."""
    await tenants.named(db, tenant)
    [before] = await applied(db, [general], tenant)
    names = {"tenant": tenant, "type": general.key}
    if policy is None:
        query = "DELETE FROM tenant_policies WHERE tenant = %(tenant)s AND type = %(type)s"
        await db.run(query, **names)
    else:
        await db.run(
            """
            INSERT INTO tenant_policies AS was VALUES (%(tenant)s, %(type)s, %(given)s)
            ON CONFLICT (tenant, type) DO UPDATE SET policy = was.policy || excluded.policy
            """,
            given=policy.model_dump_json(exclude_unset=True),
            **names,
        )
    [after] = await applied(db, [general], tenant)
    if (before.policy.default_mode, before.imposed) != (after.policy.default_mode, after.imposed):
        await digests.wake_for_type(db, general.key, tenant)
    return after
