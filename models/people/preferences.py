"""What each user chose for each type: in general, or in one tenant."""

from dataclasses import replace
from datetime import UTC, datetime

from models.db import Db, as_json
from models.delivery import digests
from models.events import types
from models.hooks import webhooks
from models.laptops import event_toasts
from models.people.choices import CHOSEN, chosen_by, optional_email
from models.tenants import policies, tenants
from rules.modes import EmailMode
from rules.origins import Origin, Place
from rules.people import Choice
from rules.preferences import Chosen, TypeRules
from rules.tenants import naming
from rules.types import BuiltIn

_THEIRS = "user_id = %(user)s AND tenant = coalesce(%(tenant)s, '')"


async def save(
    db: Db, user_id: str, type_key: str, choice: Choice, origin: Origin, tenant: str | None
) -> None:
    """Changes only the fields that the choice was given. One that is repeated keeps its origin."""
    await tenants.named(db, tenant)
    given = choice.model_dump(exclude_unset=True, exclude=set(choice.switches))
    before = await _lock(db, user_id, type_key, tenant)
    if origin.place is Place.UNSUBSCRIBE_LINK and choice.email_mode is EmailMode.NONE:
        was = before[BuiltIn.EMAIL]
        origin = origin.model_copy(update={"replaced": EmailMode(str(was)) if was else None})
    key = {"user_id": user_id, "type": type_key, "tenant": tenant or ""}
    await db.merge("preferences", key, given)
    await db.run(
        f"""
        UPDATE preferences SET switches = jsonb_strip_nulls(switches || %(switches)s::jsonb),
                               origins = origins || %(origins)s::jsonb
        WHERE {_THEIRS} AND type = %(type)s
        """,
        switches=as_json(choice.switches),
        origins=as_json(dict.fromkeys(_changed(before, choice), origin.model_dump(mode="json"))),
        user=user_id,
        tenant=tenant,
        type=type_key,
    )
    if "email_mode" in given:
        await digests.wake_for_user(db, user_id, tenant)
        [rules] = await policies.applied(db, [await types.get(db, type_key)], tenant)
        general = await _general_mode(db, user_id, type_key) if tenant else None
        took = _takes_email(rules, before[BuiltIn.EMAIL] or general)
        if took and not _takes_email(rules, choice.email_mode or general):
            await _report_unsubscribed(db, user_id, [type_key], tenant)
    if "toast" in given:
        await event_toasts.recheck_user(db, user_id)


async def _general_mode(db: Db, user_id: str, type_key: str) -> str | None:
    query = f"SELECT email_mode FROM preferences WHERE {_THEIRS} AND type = %(type)s"
    mode: str | None = await db.value(query, user=user_id, tenant=None, type=type_key)
    return mode


async def takes_optional_email(db: Db, user_id: str, tenant: str | None) -> bool:
    query = f"SELECT {optional_email('%(user)s', '%(tenant)s::text')}"
    return await db.value(query, user=user_id, tenant=tenant) is not False


async def set_optional_email(
    db: Db, user_id: str, origin: Origin, tenant: str | None, *, on: bool | None
) -> None:
    """Each type's own choice is kept. What waits is rechecked when it is due. None unsets it."""
    await tenants.named(db, tenant)
    was_on = await takes_optional_email(db, user_id, tenant)
    unset = f"DELETE FROM general_preferences WHERE {_THEIRS}"
    set_ = """
        INSERT INTO general_preferences AS g (user_id, tenant, optional_email, origin)
        VALUES (%(user)s, coalesce(%(tenant)s, ''), %(on)s, %(origin)s)
        ON CONFLICT (user_id, tenant) DO UPDATE SET optional_email = %(on)s, origin = %(origin)s
        WHERE g.optional_email <> %(on)s
    """
    changed = await db.run(
        unset if on is None else set_, user=user_id, tenant=tenant, on=on, origin=as_json(origin)
    )
    if changed and was_on and not await takes_optional_email(db, user_id, tenant):
        stopped = [
            rules.key
            for rules, chosen in await of_user(db, user_id, tenant)
            if not rules.imposed and _takes_email(rules, (chosen or {}).get(BuiltIn.EMAIL))
        ]
        await _report_unsubscribed(db, user_id, stopped, tenant)


async def _report_unsubscribed(
    db: Db, user_id: str, type_keys: list[str], tenant: str | None
) -> None:
    reports = ({"user": user_id, "notification_type": key} | naming(tenant) for key in type_keys)
    await webhooks.emit_many(db, "user.unsubscribed", reports, datetime.now(UTC))


async def _lock(db: Db, user_id: str, type_key: str, tenant: str | None) -> Chosen:
    """The stored choices. Of two requests at once, the second waits and sees the first one's."""
    chosen: Chosen = await db.value(
        f"""
        INSERT INTO preferences AS p (user_id, type, tenant) VALUES (%(user)s, %(type)s, %(tenant)s)
        ON CONFLICT (user_id, type, tenant) DO UPDATE SET type = excluded.type RETURNING {CHOSEN}
        """,
        user=user_id,
        type=type_key,
        tenant=tenant or "",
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


async def of_user(
    db: Db, user_id: str, tenant: str | None
) -> list[tuple[TypeRules, Chosen | None]]:
    """Every type, with what this user has chosen for it."""
    query = f"SELECT t.key, {chosen_by('%(user)s', 't.key', '%(tenant)s::text')} FROM types t"
    chosen = dict(await db.tuples(query, user=user_id, tenant=tenant))
    listed = await policies.applied(db, await types.list_all(db), tenant)
    return [(rules, chosen.get(rules.key)) for rules in listed]


async def emails_turned_off(db: Db, user_id: str, tenant: str | None) -> dict[str, Origin | None]:
    """By type, and by the person's own choice, which outlasts a change of default or policy."""
    rows = await db.tuples(
        f"SELECT type, origins->'email' FROM preferences WHERE {_THEIRS} AND email_mode = 'none'",
        user=user_id,
        tenant=tenant,
    )
    return {key: origin and Origin(**origin) for key, origin in rows}
