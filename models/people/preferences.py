"""What each user chose for each type."""

from dataclasses import replace
from datetime import UTC, datetime

from models.db import Db, as_json
from models.delivery import digests
from models.events import types
from models.hooks import webhooks
from models.laptops import event_toasts
from models.people.choices import CHOSEN, chosen_by
from rules.modes import EmailMode
from rules.origins import Origin, Place
from rules.people import Choice
from rules.preferences import Chosen, TypeRules
from rules.types import BuiltIn


async def save(db: Db, user_id: str, type_key: str, choice: Choice, origin: Origin) -> None:
    """Changes only the fields that the choice was given. One that is repeated keeps its origin."""
    given = choice.model_dump(exclude_unset=True, exclude=set(choice.switches))
    before = await _lock(db, user_id, type_key)
    if origin.place is Place.UNSUBSCRIBE_LINK and choice.email_mode is EmailMode.NONE:
        was = before[BuiltIn.EMAIL]
        origin = origin.model_copy(update={"replaced": EmailMode(str(was)) if was else None})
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
            await _report_unsubscribed(db, user_id, [type_key])
    if "toast" in given:
        await event_toasts.recheck_user(db, user_id)


async def takes_optional_email(db: Db, user_id: str) -> bool:
    query = "SELECT optional_email FROM general_preferences WHERE user_id = %(user)s"
    return await db.value(query, user=user_id) is not False


async def set_optional_email(db: Db, user_id: str, origin: Origin, *, on: bool) -> None:
    """Each type's own choice is kept. What waits is rechecked when it is due."""
    changed = await db.run(
        """
        INSERT INTO general_preferences AS g (user_id, optional_email, origin)
        VALUES (%(user)s, %(on)s, %(origin)s)
        ON CONFLICT (user_id) DO UPDATE SET optional_email = %(on)s, origin = %(origin)s
        WHERE g.optional_email <> %(on)s
        """,
        user=user_id,
        on=on,
        origin=as_json(origin),
    )
    if changed and not on:
        stopped = [
            rules.key
            for rules, chosen in await of_user(db, user_id)
            if not rules.imposed and _takes_email(rules, (chosen or {}).get(BuiltIn.EMAIL))
        ]
        await _report_unsubscribed(db, user_id, stopped)


async def _report_unsubscribed(db: Db, user_id: str, type_keys: list[str]) -> None:
    reports = ({"user": user_id, "notification_type": key} for key in type_keys)
    await webhooks.emit_many(db, "user.unsubscribed", reports, datetime.now(UTC))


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
    rules, email = replace(rules, policy=resumed), BuiltIn.EMAIL
    return email in rules.open_channels and rules.choice(email, {email: chosen}).on


async def of_user(db: Db, user_id: str) -> list[tuple[TypeRules, Chosen | None]]:
    """Every type, with what this user has chosen for it."""
    query = f"SELECT t.key, {chosen_by('%(user)s', 't.key')} FROM types t"
    chosen = dict(await db.tuples(query, user=user_id))
    return [(rules, chosen.get(rules.key)) for rules in await types.list_all(db)]


async def emails_turned_off(db: Db, user_id: str) -> dict[str, Origin | None]:
    """By type, and by the person's own choice, which outlasts a change of default or policy."""
    rows = await db.tuples(
        """
        SELECT type, origins->'email' FROM preferences
        WHERE user_id = %(user)s AND email_mode = 'none'
        """,
        user=user_id,
    )
    return {key: origin and Origin(**origin) for key, origin in rows}
