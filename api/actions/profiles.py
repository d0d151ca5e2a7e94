"""An operator's changes to one person, each noted in the audit log."""

from datetime import datetime

from activities.services import Services
from api.actions import channels
from api.actions.audit import Auditor
from models.db import Db
from models.people import users
from rules.errors import Conflict, Invalid
from rules.imports.users import id_from_address
from rules.people import Profile


async def add(
    app: Services, db: Db, user_id: str | None, profile: Profile, now: datetime, audit: Auditor
) -> str:
    """With no id, their address is their id, as in an import. Returns the id."""
    field = "id" if user_id else "email"
    if user_id is None:
        if profile.email is None:
            raise Invalid("give an email address, or an id", "email")
        if await users.list_page(db, None, 1, profile.email):
            cause = "someone has this address already: edit them, or give this person an id"
            raise Conflict(cause, "email")
        user_id = id_from_address(profile.email)
    if await users.find(db, user_id):
        raise Conflict("someone has this as their id already: edit them, or give another id", field)
    await users.save(
        db, user_id, profile.cleaned(channels.addressed(app)), app.settings.language_zones, now
    )
    await audit("user.created", f"Added the user {user_id}", user_id)
    return user_id


async def change(
    app: Services, db: Db, user_id: str, profile: Profile, now: datetime, audit: Auditor
) -> None:
    await users.get(db, user_id)
    await users.save(
        db, user_id, profile.cleaned(channels.addressed(app)), app.settings.language_zones, now
    )
    fields = ", ".join(profile.model_dump(exclude_unset=True))
    await audit("user.changed", f"Changed the user {user_id} ({fields})", user_id)


async def delete(db: Db, user_id: str, audit: Auditor) -> None:
    await audit("user.deleted", f"Deleted the user {user_id}", user_id)
    await users.delete(db, user_id)
