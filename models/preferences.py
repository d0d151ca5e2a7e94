"""What each user chose for each type."""

from models import digests, event_toasts, types
from models.db import Db
from rules.people import Choice
from rules.preferences import Channels, TypeRules


async def save(db: Db, user_id: str, type_key: str, choice: Choice) -> None:
    """Changes only the fields that the choice was given."""
    given = choice.model_dump(exclude_unset=True)
    await db.merge("preferences", {"user_id": user_id, "type": type_key}, given)
    if "email_mode" in given:
        await digests.wake_for_user(db, user_id)
    if "toast" in given:
        await event_toasts.recheck_user(db, user_id)


async def in_effect(db: Db, user_id: str) -> list[tuple[TypeRules, Channels]]:
    """Every type, with the channels that it would use for this user now."""
    rows = await db.tuples(
        "SELECT type, email_mode, inbox, toast FROM preferences WHERE user_id = %(user)s",
        user=user_id,
    )
    chosen = {row[0]: row[1:] for row in rows}
    return [
        (rules, rules.channels(*chosen.get(rules.key, (None, None, None))))
        for rules in await types.list_all(db)
    ]
