"""What each user chose for each type."""

from dataclasses import replace
from datetime import UTC, datetime

from models.db import Db, as_json
from models.delivery import digests
from models.events import types
from models.hooks import webhooks
from models.laptops import event_toasts
from models.people.choices import CHOSEN
from rules.origins import Origin
from rules.people import Choice
from rules.preferences import Chosen, TypeRules
from rules.types import BuiltIn


async def save(db: Db, user_id: str, type_key: str, choice: Choice, origin: Origin) -> None:
    """Changes only the fields that the choice was given. One that is repeated keeps its origin."""
    given = choice.model_dump(exclude_unset=True, exclude=set(choice.switches))
    before = await _lock(db, user_id, type_key)
    await db.merge("preferences", {"user_id": user_id, "type": type_key}, given)
    await db.run(
        """
        UPDATE preferences SET switches = jsonb_strip_nulls(switches || %(switches)s::jsonb),
                               origins = origins || %(origins)s::jsonb
        WHERE user_id = %(user)s AND type = %(type)s
        """,
        switches=as_json(choice.switches),
        origins=as_json(dict.fromkeys(_changed(before, choice), origin.model_dump(mode="json"))),
        user=user_id,
        type=type_key,
    )
    if "email_mode" in given:
        await digests.wake_for_user(db, user_id)
        rules = await types.get(db, type_key)
        took = _takes_email(rules, before[BuiltIn.EMAIL])
        if took and not _takes_email(rules, choice.email_mode):
            data = {"user": user_id, "notification_type": type_key}
            await webhooks.emit(db, "user.unsubscribed", data, datetime.now(UTC))
    if "toast" in given:
        await event_toasts.recheck_user(db, user_id)


async def _lock(db: Db, user_id: str, type_key: str) -> Chosen:
    """The stored choices. Of two requests at once, the second waits and sees the first one's."""
    chosen: Chosen = await db.value(
        f"""
        INSERT INTO preferences AS p (user_id, type) VALUES (%(user)s, %(type)s)
        ON CONFLICT (user_id, type) DO UPDATE SET type = excluded.type RETURNING {CHOSEN}
        """,
        user=user_id,
        type=type_key,
    )
    return chosen


def _changed(before: Chosen, choice: Choice) -> list[str]:
    given = choice.model_dump(exclude_unset=True)
    by_channel = {BuiltIn.EMAIL if name == "email_mode" else name: given[name] for name in given}
    return [channel for channel, value in by_channel.items() if value != before.get(channel)]


def _takes_email(rules: TypeRules, chosen: str | bool | None) -> bool:
    """A pause by the installation is left aside: a choice that is made during one outlasts it."""
    resumed = rules.policy.model_copy(update={"enabled": True, "email_enabled": True})
    return replace(rules, policy=resumed).choice(BuiltIn.EMAIL, {BuiltIn.EMAIL: chosen}).on


async def of_user(db: Db, user_id: str) -> list[tuple[TypeRules, Chosen | None]]:
    """Every type, with what this user has chosen for it."""
    query = f"SELECT type, {CHOSEN} FROM preferences p WHERE user_id = %(user)s"
    chosen = dict(await db.tuples(query, user=user_id))
    return [(rules, chosen.get(rules.key)) for rules in await types.list_all(db)]
