"""Saving or deleting a type, and the installation's policy for it."""

from collections.abc import Mapping
from typing import Self

from pydantic import ConfigDict, Field, model_validator

from activities.services import Services
from api.actions.audit import Auditor, given_values
from api.actions.places import within
from models.content import hidden, layouts
from models.db import Db
from models.events import types
from models.tenants import policies, tenants
from rules.brand import DEFAULT_LAYOUT
from rules.errors import Conflict, Invalid
from rules.fields import Key
from rules.preferences import TypeRules
from rules.types import Policy, TypeSpec

MAX_TYPES_AT_ONCE = 500


class TypeIn(TypeSpec):
    """It takes all that `GET` gives, so an answer can be edited and saved."""

    key: Key | None = Field(None, description="If given, the key that it is saved under.")
    policy: Policy | None = None


class TypeOut(TypeSpec):
    # A request's example would lack the fields below.
    model_config = ConfigDict(json_schema_extra=None)

    key: str
    policy: Policy

    @classmethod
    def of(cls, rules: TypeRules) -> Self:
        return cls.model_construct(**dict(rules.spec), key=rules.key, policy=rules.policy)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        """Replaces a new type's check, which Pydantic would run on each answer too."""
        return self


async def save_all(
    app: Services, db: Db, given: Mapping[str, TypeIn], audit: Auditor
) -> list[TypeOut]:
    saved = []
    # In one order, so that two such requests cannot deadlock.
    for key in sorted(given):
        with within(key):
            saved.append(await save_given(app, db, key, given[key], audit))
    return saved


async def save_given(app: Services, db: Db, key: str, given: TypeIn, audit: Auditor) -> TypeOut:
    if given.key not in (None, key):
        raise Invalid(f"it is {given.key!r}, but the type is being saved as {key!r}", "key")
    spec = TypeSpec.model_construct(
        **{name: getattr(given, name) for name in TypeSpec.model_fields}
    )
    saved = await save(app, db, key, spec, audit)
    if given.policy:
        saved.policy = await save_policy(db, key, given.policy, audit)
    return saved


async def save(app: Services, db: Db, key: str, spec: TypeSpec, audit: Auditor) -> TypeOut:
    app.channels.check_type(spec)
    if spec.layout not in (None, DEFAULT_LAYOUT) and not await layouts.find(db, spec.layout):
        raise Invalid(f"there is no layout {spec.layout!r}: create it first", "layout")
    before = await types.find(db, key)
    was_transactional = before and before.spec.transactional and not spec.transactional
    if was_transactional and (count := await hidden.unwiped_of_type(db, key)):
        cause = f"it must stay on until its events are sent or withdrawn, and {count:,} are not"
        raise Conflict(cause, "transactional")
    if before is None:
        await audit("type.created", f"Created the type {key}", key)
    elif changed := [name for name, value in spec if value != getattr(before.spec, name)]:
        await audit("type.changed", f"Changed the type {key} ({', '.join(changed)})", key)
    return TypeOut.of(await types.save(db, key, spec))


async def delete(db: Db, key: str, audit: Auditor) -> None:
    await types.delete(db, key)
    await audit("type.deleted", f"Deleted the type {key}", key)


async def save_policy(db: Db, key: str, policy: Policy, audit: Auditor) -> Policy:
    before = (await types.get(db, key)).policy
    after = (await types.save_policy(db, key, policy)).policy
    if changed := {name: value for name, value in after if value != getattr(before, name)}:
        values = given_values(Policy(**changed))
        await audit("policy.changed", f"Changed the policy of {key} ({values})", key)
    return after


async def policy_in(db: Db, key: str, tenant: str | None) -> Policy:
    """As it is in effect."""
    await tenants.named(db, tenant)
    [rules] = await policies.applied(db, [await types.get(db, key)], tenant)
    return rules.policy


async def save_tenant_policy(
    db: Db, key: str, tenant: str, policy: Policy | None, audit: Auditor
) -> Policy:
    after = await policies.save(db, await types.get(db, key), tenant, policy)
    values = given_values(policy) if policy else "as the installation's"
    await audit(
        "policy.changed", f"Set the policy of {key} for the tenant {tenant} ({values})", key
    )
    return after.policy
