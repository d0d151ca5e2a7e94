"""Users and their tokens."""

from datetime import datetime, timedelta
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter
from pydantic import BaseModel, Field, field_validator

from api.actions import channels
from api.actions import users as actions
from api.actions.users import UserOut
from api.as_sent import as_sent, or_as_sent
from api.auth import READ, SEND, SEND_AND_READ, MayRead
from api.deps import App, ChangeUser, Now, PathName, Read
from api.paging import Limit, Page, split_page
from api.unknown_input import MAY_SAY_NOTHING
from models.people import guests, users
from models.tenants import tenants
from rules.errors import Invalid
from rules.fields import Body, Name, TenantId, UserId
from rules.people import Address, Profile
from rules.tenants import handle_in

router = APIRouter(tags=["Users"])


class UserIn(Profile):
    """A field that is left out keeps its value, and null clears it."""

    id: UserId | None = Field(None, exclude=True, description="If given, the id in the path.")


class GuestOut(BaseModel, from_attributes=True):
    id: str = Field(examples=["guest:019b76daa8007c3e9f415d2c8e0b7a16"])
    notification_id: UUID | None = Field(description="Null for whom a type's test was sent to.")
    email: str
    name: str | None


class TokenRequest(Body):
    tenant: TenantId | None = Field(None, description="The token then opens only what is its own.")

    @field_validator("tenant", mode="before", json_schema_input_type=TenantId)
    @classmethod
    def _is_given(cls, tenant: object) -> object:
        """A variable that was never set would otherwise open every tenant."""
        if tenant is None:
            raise Invalid("name a tenant, or leave this field out for a token that opens them all")
        return tenant


class UserToken(BaseModel):
    token: str
    expires_at: datetime


@router.get("/v1/users", dependencies=[READ])
async def list_users(
    db: Read, cursor: Name | None = None, limit: Limit = 100, email: Address | None = None
) -> Page[UserOut]:
    """In the order of their ids."""
    return await actions.list_page(db, cursor, limit, email)


@router.put("/v1/users/{user_id}", dependencies=[SEND], response_model=or_as_sent(UserOut))
async def put_user(
    user_id: PathName, profile: UserIn, app: App, db: ChangeUser, now: Now, may_read: MayRead
) -> BaseModel:
    """Creates or changes a user. A new zone moves their waiting digests."""
    if profile.id not in (None, user_id):
        raise Invalid("it is not the id in the path, and a user's id cannot be changed", "id")
    profile = profile.cleaned(channels.addressed(app))
    user = await users.save(db, user_id, profile, app.settings.language_zones, now)
    if may_read:
        return await actions.shown(db, user)
    kept = {name: address for name, address in (profile.addresses or {}).items() if address}
    sent = profile.model_dump() | {"addresses": kept, "data": profile.data or {}}
    return as_sent(UserOut, id=user_id, **sent)


@router.get("/v1/users/{user_id}", dependencies=[READ])
async def get_user(user_id: PathName, db: Read) -> UserOut:
    """The user's profile."""
    return await actions.shown(db, await users.get(db, user_id))


@router.delete("/v1/users/{user_id}", status_code=204, dependencies=[SEND])
async def delete_user(user_id: PathName, db: ChangeUser) -> None:
    """Removes the profile, preferences and inbox, and stops whatever is still unsent."""
    await users.delete(db, user_id)


@router.post("/v1/users/{user_id}/tokens", dependencies=[SEND_AND_READ])
async def create_user_token(
    user_id: PathName,
    app: App,
    db: Read,
    now: Now,
    given: Annotated[TokenRequest | None, MAY_SAY_NOTHING] = None,
) -> UserToken:
    """A short-lived token that opens this user's inbox and preferences, and nothing else."""
    user = await users.get(db, user_id)
    handle = handle_in(await tenants.named(db, given.tenant if given else None), user.handle)
    expires_at = now.replace(microsecond=0) + timedelta(seconds=app.settings.user_token_seconds)
    return UserToken(token=app.tokens.make_user_token(handle, expires_at), expires_at=expires_at)


@router.get("/v1/guests", dependencies=[READ])
async def list_guests(
    email: Address, db: Read, cursor: Name | None = None, limit: Limit = 100
) -> Page[GuestOut]:
    """Each time that an event named this address with no id, newest first.

    The id takes a user's place in timelines, deliveries, export and erasure.
    """
    found = await guests.with_address(db, email, cursor, limit + 1)
    rows, next_ = split_page(found, limit, lambda guest: guest.id)
    return Page(items=[GuestOut.model_validate(row) for row in rows], next=next_)
