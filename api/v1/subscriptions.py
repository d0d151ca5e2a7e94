"""A user's browsers or phones, on each channel that people subscribe to."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Body, Query
from pydantic import BaseModel, Field

from api.as_sent import as_sent, or_as_sent
from api.auth import MayRead, ReadUser, Within, WriteUser
from api.deps import App, Now, Write
from api.paging import Page
from api.problems import refusals
from channels.base import Channel
from models.people import channel_subscriptions
from rules.errors import Invalid, NotFound
from rules.fields import Data


class SubscriptionOut(BaseModel, from_attributes=True):
    id: UUID
    label: str = Field(description="What a list of them shows.", examples=["Firefox"])
    created_at: datetime


class Subscriptions(Page[SubscriptionOut]):
    public_key: str | None = Field(description="What to subscribe with, if the channel has one.")
    tenant: str | None = Field(description="If set, these are the ones that are on for it.")
    is_theirs: bool = Field(description="Whether `kept` is this user's, for any tenant.")


_routers: dict[type[Channel], APIRouter] = {}


def router_for(kind: type[Channel]) -> APIRouter:
    """FastAPI is slow to prepare a route, so a process does it once."""
    if kind not in _routers:
        _routers[kind] = _router(kind)
    return _routers[kind]


def _router(kind: type[Channel]) -> APIRouter:
    name = kind.name
    router = APIRouter(
        prefix=f"/v1/users/{{user_id}}/{name}-subscriptions",
        tags=["Subscriptions"],
        generate_unique_id_function=lambda route: route.name.replace("_", f"_{name}_", 1),
    )
    given = Body(description="What the browser or phone gave.", examples=[kind.sample_subscription])

    def channel_of(app: App) -> Channel:
        if name not in app.channels.set_up:
            raise NotFound(f"{name} is not set up: set {kind.setting}")
        return app.channels[name]

    @router.get("", responses=refusals({503: "The database or the channel's key cannot be read."}))
    async def list_subscriptions(
        user: ReadUser,
        tenant: Within,
        app: App,
        kept: Annotated[
            UUID | None, Query(description="The id of the asking browser's own.")
        ] = None,
    ) -> Subscriptions:
        """Newest first. Their endpoints and keys are never shown."""
        channel = channel_of(app)
        key = await channel.public_key() if channel.does("public_key") else None
        async with app.database.connect() as db:
            found = await channel_subscriptions.of_user(db, user.id, name, tenant)
            is_theirs = await channel_subscriptions.is_theirs(db, user.id, name, kept)
        return Subscriptions(
            items=list(map(SubscriptionOut.model_validate, found)),
            public_key=key,
            tenant=tenant,
            is_theirs=is_theirs,
        )

    @router.post("", response_model=or_as_sent(SubscriptionOut))
    async def add_subscription(
        user: WriteUser,
        tenant: Within,
        subscription: Annotated[Data, given],
        app: App,
        db: Write,
        may_read: MayRead,
        now: Now,
    ) -> BaseModel:
        """A repeat adds nothing. One that another user had is taken from them.

        A user has 20 at most, and one more takes the place of the one that was added longest ago.
        """
        try:
            new = channel_of(app).clean_subscription(subscription)
        except Invalid as error:
            raise Invalid(error.detail, error.field or "body") from None
        saved = await channel_subscriptions.save(
            db, user.id, name, new.identity, new.label, new.details, now, tenant
        )
        if not may_read:
            return as_sent(SubscriptionOut, id=saved.id, label=new.label)
        return SubscriptionOut.model_validate(saved)

    @router.delete("", status_code=204)
    async def remove_subscriptions(user: WriteUser, tenant: Within, db: Write) -> None:
        """All of this user's, as when they sign out everywhere."""
        await channel_subscriptions.remove(db, user.id, name, None, tenant)

    @router.delete("/{subscription_id}", status_code=204)
    async def remove_subscription(
        user: WriteUser, tenant: Within, subscription_id: UUID, db: Write
    ) -> None:
        """What waits for it is skipped. One that is gone already is no error."""
        await channel_subscriptions.remove(db, user.id, name, subscription_id, tenant)

    return router
