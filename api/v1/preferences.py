"""A user's choices for each type."""

from fastapi import APIRouter
from pydantic import BaseModel

from api.actions import channels
from api.actions.preferences import Preference, preference_of, preferences_of
from api.as_sent import as_sent, or_as_sent
from api.auth import Chooser, MayRead, ReadUser, Within, WriteUser
from api.deps import App, PathKey, Read, Write
from api.paging import Page
from models.events import types
from models.people import preferences
from rules.people import Choice, GeneralChoice

router = APIRouter(tags=["Preferences"])


class Preferences(Page[Preference]):
    optional_email: bool


@router.get("/v1/users/{user_id}/preferences")
async def list_preferences(user: ReadUser, tenant: Within, app: App, db: Read) -> Preferences:
    """What is in effect for each listed type, and the switch for all optional email."""
    return Preferences(
        items=await preferences_of(app, db, user, tenant),
        optional_email=await preferences.takes_optional_email(db, user.id, tenant),
    )


@router.put("/v1/users/{user_id}/preferences")
async def put_general_preferences(
    user: WriteUser, tenant: Within, choice: GeneralChoice, db: Write, origin: Chooser
) -> GeneralChoice:
    """Turns all optional email off, or on again. Each type's own choice is kept."""
    await preferences.set_optional_email(db, user.id, origin, tenant, on=choice.optional_email)
    return choice


@router.get("/v1/users/{user_id}/preferences/{type}")
async def get_preference(
    user: ReadUser, tenant: Within, type: PathKey, app: App, db: Read
) -> Preference:
    """What is in effect for one type, listed or not."""
    return await preference_of(app, db, user, type, tenant)


@router.put("/v1/users/{user_id}/preferences/{type}", response_model=or_as_sent(Preference))
async def put_preference(
    user: WriteUser,
    tenant: Within,
    type: PathKey,
    choice: Choice,
    app: App,
    db: Write,
    may_read: MayRead,
    origin: Chooser,
) -> BaseModel:
    """A new email mode applies to the events that are still waiting too."""
    others = channels.others(app)
    choice = choice.checked(others)
    await types.get(db, type)
    await preferences.save(db, user.id, type, choice, origin, tenant)
    if not may_read:
        return as_sent(Preference, type=type, **dict.fromkeys(others) | choice.model_dump())
    return await preference_of(app, db, user, type, tenant)
