"""What an application or a user asks of a toast."""

from contextlib import suppress
from datetime import datetime
from typing import Any
from uuid import UUID

from pydantic import ValidationError

from activities.services import Services
from activities.toasts.advance import advance_toast
from activities.toasts.asking import KindFailed, ToastCase, call_hook
from activities.toasts.change import changing, is_cancelled
from api.actions import answering
from channels.wording import say
from models.laptops import hosts, toasts
from models.laptops.toasts import Row
from rules.errors import Conflict, Forbidden, Invalid, NotFound, Unavailable
from rules.events import Event
from rules.faults import first_fault
from rules.ids import id_of_request, ids_with_same_key, new_id
from rules.redaction import redact
from rules.toasts import ALIVE, Status
from rules.types import BuiltIn
from rules.views import View

_ENDED_UNANSWERED = (Status.EXPIRED, Status.FAILED)


async def create(
    services: Services,
    host_id: int,
    kind: str,
    payload: dict[str, Any],
    expires_at: datetime | None,
    by_admin: bool,
    now: datetime,
    key: str | None = None,
) -> UUID:
    """The same idempotency key gives the same uuid, on one host."""
    new: dict[str, Any] = {
        "uuid": id_of_request([host_id, key], [kind, payload, expires_at]) if key else new_id(),
        "host_id": host_id,
        "kind": kind,
        "payload": payload,
        "expires_at": expires_at,
    }
    async with services.database.connect() as db:
        host = await hosts.facts(db, host_id)
    draft = Row(**new, status=Status.PENDING, displayed_at=None, state={}, item_statuses={})
    await _check(ToastCase(services, draft, host, now), by_admin)
    async with services.transaction() as db:
        await hosts.facts(db, host_id, lock=True)
        if key and await toasts.has_other(db, draft.uuid, *ids_with_same_key(draft.uuid)):
            raise Conflict("this Idempotency-Key was used with another body", "Idempotency-Key")
        await toasts.create(db, [new], now)
    return draft.uuid


async def redispatch(
    services: Services, uuid: UUID, given: dict[str, Any], by_admin: bool, now: datetime
) -> Row:
    """`given` may have a new `payload` and a new `expires_at`."""
    case = await ToastCase.load(services, uuid, now)
    payload = given.get("payload")
    if payload is not None:
        case.row.payload = payload
    await _check(case, by_admin or payload is None)
    if case.row.status == Status.ACTED:
        # The kind must act on the payload that the user answered, not on the new one.
        await advance_toast(services, uuid, now)
    async with changing(services, case.host.id, uuid, now) as change:
        row = change.row
        if row.status not in ALIVE:
            change.reopen()
        row.expires_at = given.get("expires_at", row.expires_at)
        await change.redispatch(row.payload if payload is None else payload)
    return row


async def cancel(services: Services, uuid: UUID, now: datetime) -> None:
    case = await ToastCase.load(services, uuid, now)
    async with changing(services, case.host.id, uuid, now) as change:
        await change.cancel()


async def _check(case: ToastCase, by_admin: bool) -> None:
    """Refuses now what would otherwise fail on the laptop, again and again."""
    kind, payload = case.services.kinds.get(case.row.kind), case.toast().payload
    try:
        await call_hook(kind.check, payload)
        needs_admin = await call_hook(kind.needs_admin, payload)
        await case.view()
    except ValidationError as error:
        fault = first_fault(error)
        raise Invalid(fault.cause, ".".join(["payload", *fault.place])) from None
    except ValueError as error:
        raise Invalid(str(error), "payload") from None
    except Exception as error:
        cause = str(error) if isinstance(error, KindFailed) else redact(repr(error))
        raise Invalid(f"the {kind.name} kind cannot show it: {cause}", "payload") from None
    if needs_admin and not by_admin:
        raise Forbidden("only an admin key may give a URL for Tocsin to call", "payload")


async def set_item_status(
    services: Services, uuid: UUID, name: str, status: str, now: datetime
) -> Row:
    case = await ToastCase.load(services, uuid, now)
    names = {item.name for item in (await view_of(case)).items} | case.row.item_statuses.keys()
    if name not in names:
        raise NotFound("this notification has no item with this name", "name")
    async with changing(services, case.host.id, uuid, now) as change:
        change.row.item_statuses = change.row.item_statuses | {name: status}
    return change.row


async def own_case(services: Services, host_id: int, uuid: UUID, now: datetime) -> ToastCase:
    case = await ToastCase.load(services, uuid, now)
    if case.host.id != host_id:
        raise NotFound("there is no notification with this uuid")
    return case


async def view_of(case: ToastCase) -> View:
    if is_cancelled(case.row):
        return View(title=say(case.language, "toast.gone"))
    try:
        return await case.view()
    except KindFailed:
        raise Unavailable("this notification cannot be drawn: the log has the cause") from None


async def press(services: Services, host_id: int, uuid: UUID, action: str, now: datetime) -> View:
    """Stores a press, and gives the view after it. Two presses act once."""
    row = (await own_case(services, host_id, uuid, now)).row
    if row.notification_id and row.user_id and row.action is None:
        # The view of an event that is gone offers no action, which is refused below.
        with suppress(NotFound):
            event, *_ = await answering.open_event(services, row.notification_id, row.user_id)
            if action in event.spec.snoozes:
                return await _snooze(services, row, event, action, now)
    while True:
        case = await own_case(services, host_id, uuid, now)
        view, row = await view_of(case), case.row
        if action == row.action:
            return view
        offered = next((each for each in view.actions if each.id == action), None)
        if offered is None or row.status in _ENDED_UNANSWERED:
            raise Invalid("this notification does not offer this action", "action")
        if row.status == Status.ACTED:
            return view
        async with changing(services, host_id, uuid, now) as change:
            if change.row.revision != row.revision:
                continue
            await change.press(action, final=offered.final)
        return await view_of(await ToastCase.load(services, uuid, now))


async def _snooze(services: Services, row: Row, event: Event, action: str, now: datetime) -> View:
    """It is no answer, so the toast stays as it is. The receipt makes two presses one snooze."""
    async with changing(services, row.host_id, row.uuid, now) as change:
        user_id = change.host.owner
        if not user_id or user_id != row.user_id or change.row.status in _ENDED_UNANSWERED:
            raise Invalid("this notification does not offer this action", "action")
        press = (event, user_id, action, BuiltIn.TOAST, change.now)
        (await answering.press(services, change.db, *press)).require()
    return await view_of(await ToastCase.load(services, row.uuid, now))
