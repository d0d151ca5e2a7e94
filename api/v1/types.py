"""Notification types, and the installation's policy for each."""

from typing import Annotated, Self

from fastapi import APIRouter, Body

from api.auth import ADMIN, READ
from api.deps import PathKey, Read, Write
from api.paging import Page
from models import types
from rules.fields import Key
from rules.preferences import TypeRules
from rules.types import Policy, TypeSpec

router = APIRouter(tags=["Types"])

MAX_TYPES_AT_ONCE = 500


class TypeOut(TypeSpec):
    key: str
    policy: Policy

    @classmethod
    def of(cls, rules: TypeRules) -> Self:
        return cls.model_construct(**dict(rules.spec), key=rules.key, policy=rules.policy)


class TypeIn(TypeSpec):
    policy: Policy | None = None


@router.get("/v1/types", dependencies=[READ])
async def list_types(db: Read) -> Page[TypeOut]:
    return Page(items=[TypeOut.of(rules) for rules in await types.list_all(db)])


@router.put("/v1/types", dependencies=[ADMIN])
async def put_types(
    given: Annotated[dict[Key, TypeIn], Body(max_length=MAX_TYPES_AT_ONCE)], db: Write
) -> Page[TypeOut]:
    """Creates or replaces several types, by key, or none if any is refused. Others are kept."""
    saved = []
    # In one order, so that two such requests cannot deadlock.
    for key in sorted(given):
        fields = dict(given[key])
        policy = fields.pop("policy")
        rules = await types.save(db, key, TypeSpec.model_construct(**fields))
        saved.append(TypeOut.of(await types.save_policy(db, key, policy) if policy else rules))
    return Page(items=saved)


@router.put("/v1/types/{key}", dependencies=[ADMIN])
async def put_type(key: PathKey, spec: TypeSpec, db: Write) -> TypeOut:
    """Creates or replaces a type. Events in flight keep their templates and their route."""
    return TypeOut.of(await types.save(db, key, spec))


@router.get("/v1/types/{key}", dependencies=[READ])
async def get_type(key: PathKey, db: Read) -> TypeOut:
    return TypeOut.of(await types.get(db, key))


@router.put("/v1/types/{key}/policy", dependencies=[ADMIN])
async def put_policy(key: PathKey, policy: Policy, db: Write) -> Policy:
    """Applies to whatever is still unsent too. A field that is left out keeps its value."""
    return (await types.save_policy(db, key, policy)).policy


@router.get("/v1/types/{key}/policy", dependencies=[READ])
async def get_policy(key: PathKey, db: Read) -> Policy:
    return (await types.get(db, key)).policy
