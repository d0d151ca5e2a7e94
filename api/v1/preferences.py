"""A user's choices for each type."""

from fastapi import APIRouter
from pydantic import BaseModel

from api.actions import channels
from api.actions.preferences import Preference, preference_of, preferences_of
from api.as_sent import as_sent, or_as_sent
from api.auth import Chooser, MayRead, ReadUser, WriteUser
from api.deps import App, PathKey, Read, Write
from api.paging import Page
from models.events import types
from models.people import preferences
from rules.people import Choice

router = APIRouter(tags=["Preferences"])


@router.get("/v1/users/{user_id}/preferences")
async def list_preferences(user: ReadUser, app: App, db: Read) -> Page[Preference]:
    """What is in effect for each type."""
    return Page(items=await preferences_of(app, db, user))


@router.get("/v1/users/{user_id}/preferences/{type}")
async def get_preference(user: ReadUser, type: PathKey, app: App, db: Read) -> Preference:
    """What is in effect for one type."""
    await types.get(db, type)
    return await preference_of(app, db, user, type)


@router.put("/v1/users/{user_id}/preferences/{type}", response_model=or_as_sent(Preference))
async def put_preference(
    user: WriteUser,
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
    await preferences.save(db, user.id, type, choice, origin)
    if not may_read:
        return as_sent(Preference, type=type, **dict.fromkeys(others) | choice.model_dump())
    return await preference_of(app, db, user, type)
