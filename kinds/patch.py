"""Warns that apps will be updated, reminds at five minutes, then asks for the update.

The state has `install_at` and the `noticed` apps once a notice was displayed, `reminder` for the
wording that was last fetched, and `warned` while the reminder is what was last displayed.
"""

from datetime import datetime, timedelta
from typing import Annotated, Any

from pydantic import Field, field_validator

from channels.wording import say
from channels.wording.times import length
from kinds.base import Kind, Outcome, Toast
from kinds.feed import host_of, listed, log_attempt
from rules.errors import Invalid
from rules.fields import Body, Label, Language, Wait, WebUrl
from rules.languages import best_language
from rules.toasts import Status
from rules.types import text_in
from rules.views import MAX_ITEMS, Action, Item, Text, View

NOTICE = timedelta(hours=1)
REMINDER = timedelta(minutes=5)
UPDATE_NOW = "update_now"
INSTALL = "patch.install"
WHEN = "{when}"

_Text = Annotated[Text, Field(min_length=1, max_length=2000)]
Phrase = _Text | Annotated[dict[Language, _Text], Field(min_length=1)]
_Label = Annotated[Label, Field(min_length=1)]
ShortPhrase = _Label | Annotated[dict[Language, _Label], Field(min_length=1)]


class App(Body):
    name: Label = Field(min_length=1)
    icon_url: WebUrl | None = None
    # The owner's own, handed back in the webhook.
    software_title_id: int | Label | None = None


class Wording(Body):
    """In place of Tocsin's own. Each is one text, or one for each language."""

    title: ShortPhrase | None = None
    description: Phrase | None = None
    button: ShortPhrase | None = None
    started_title: ShortPhrase | None = None
    started_description: Phrase | None = None

    @field_validator("description")
    @classmethod
    def _says_when(cls, phrase: str | dict[str, str] | None) -> str | dict[str, str] | None:
        if not all(WHEN in text for text in _texts(phrase)):
            raise Invalid(f'it must hold {WHEN}, which becomes "in 1 hour" or "in 5 minutes"')
        return phrase

    @field_validator("title", "button", "started_title", "started_description")
    @classmethod
    def _has_no_gap(cls, phrase: str | dict[str, str] | None) -> str | dict[str, str] | None:
        if any(WHEN in text for text in _texts(phrase)):
            raise Invalid(f"{WHEN} is filled in only in `description`")
        return phrase


class Payload(Body):
    items: list[App] = Field(min_length=1, max_length=MAX_ITEMS)
    logo_url: WebUrl | None = None
    webhook_url: WebUrl | None = None
    notice: Wait = NOTICE
    wording: Wording = Wording()

    @field_validator("notice")
    @classmethod
    def _leaves_room_for_the_reminder(cls, notice: timedelta) -> timedelta:
        if notice <= REMINDER or notice % timedelta(minutes=1):
            raise Invalid("it must be whole minutes, and more than the reminder's five")
        return notice


class Patch(Kind):
    name = "patch"
    webhook_types = (INSTALL,)

    async def check(self, payload: dict[str, Any]) -> None:
        Payload.model_validate(payload)

    async def needs_admin(self, payload: dict[str, Any]) -> bool:
        return payload.get("webhook_url") is not None

    async def render(self, toast: Toast) -> View:
        def words(key: str, own: str | dict[str, str] | None = None) -> str:
            return text_in(own, toast.language, "en") or say(toast.language, f"toast.{key}")

        def secondary(id_: str, label: str) -> Action:
            return Action(id=id_, label=words(label), style="secondary", final=False)

        payload = Payload.model_validate(toast.payload)
        own, close = payload.wording, secondary("dismiss", "close")
        if toast.status == Status.ACTED:
            apps, status, actions = payload.items, "pending", [close]
            title = words("updating_title", own.started_title)
            text = words("updating_text", own.started_description)
        else:
            apps, status = _outdated(toast), None
            title, text = words("patch_title", own.title), _warning(toast, own)
            actions = [
                close if toast.state.get("reminder") else secondary("remind", "remind"),
                Action(id=UPDATE_NOW, label=words("update_now", own.button), keeps_open=True),
            ]
        return View(
            title=title,
            description=text,
            logo_url=payload.logo_url,
            items=[Item(name=app.name, icon_url=app.icon_url, status=status) for app in apps],
            actions=actions,
        )

    async def recheck(self, toast: Toast) -> None:
        if not _outdated(toast):
            toast.finish()
        elif toast.due:
            # Past the deadline it is the notice again, so a laptop that was away starts anew.
            deadline = _deadline(toast)
            is_near = deadline is not None and deadline - REMINDER <= toast.now < deadline
            # So does an app that was added since the notice.
            noticed = toast.state.get("noticed", [])
            toast.state["reminder"] = is_near and all(a.name in noticed for a in _outdated(toast))

    async def on_outcome(self, toast: Toast, outcome: Outcome) -> None:
        reminder, period = toast.state.get("reminder", False), _period(toast)
        apps = _outdated(toast) or Payload.model_validate(toast.payload).items
        what = f"before updating {listed([app.name for app in apps])}"
        # The wording is chosen only as the toast goes out.
        what = f"{length(period, 'en')} {what}" if outcome.execution_id else what
        log_attempt(toast, outcome, what, ("warn", "Warned"))
        if outcome.displayed and toast.status != Status.ACTED:
            promised = (toast.displayed_at or toast.now) + period
            deadline = max(promised, _deadline(toast) or promised)
            toast.state |= {"install_at": deadline.isoformat(), "warned": reminder}
            toast.state["noticed"] = [app.name for app in _outdated(toast)]
            toast.wake_at(deadline if reminder else deadline - REMINDER)

    async def on_action(self, toast: Toast, action: str) -> None:
        if action == UPDATE_NOW:
            _install(toast, UPDATE_NOW, "The user chose to update")

    async def on_wake(self, toast: Toast) -> None:
        if toast.status == Status.ACTED:
            return
        # A re-dispatch since the reminder may have added an app that nobody was warned of.
        warned = toast.state["warned"] and toast.status == Status.DISPLAYED
        if not _outdated(toast):
            toast.finish()
        elif warned and toast.host.online:
            toast.finish()
            _install(toast, "deadline", "The deadline came to update")
        elif toast.status not in (Status.PENDING, Status.DISPATCHED):
            toast.show_again()
            if (deadline := _deadline(toast)) and deadline > toast.now:
                # Brings the row's own time past the deadline, should the reminder never be shown.
                toast.wake_at(deadline)


def _texts(phrase: str | dict[str, str] | None) -> list[str]:
    return list(phrase.values() if isinstance(phrase, dict) else filter(None, [phrase]))


def _period(toast: Toast) -> timedelta:
    """The time that the warning at hand promises."""
    return REMINDER if toast.state.get("reminder") else Payload.model_validate(toast.payload).notice


def _warning(toast: Toast, own: Wording) -> str:
    period, language, text = _period(toast), toast.language, own.description
    if isinstance(text, dict):
        language = best_language(language, text, "en")
        text = text[language]
    when = length(period, language, from_now=True)
    if text:
        return text.replace(WHEN, when)
    key = {NOTICE: "patch_notice", REMINDER: "patch_reminder"}.get(period, "patch_when")
    return say(language, f"toast.{key}", when=when)


def _deadline(toast: Toast) -> datetime | None:
    stored = toast.state.get("install_at")
    return datetime.fromisoformat(stored) if stored else None


def _outdated(toast: Toast) -> list[App]:
    apps = Payload.model_validate(toast.payload).items
    return [app for app in apps if toast.item_statuses.get(app.name) != "installed"]


def _install(toast: Toast, cause: str, note: str) -> None:
    if items := [app.model_dump(exclude_unset=True) for app in _outdated(toast)]:
        toast.log(f"{note} {listed([item['name'] for item in items])} on {host_of(toast)}.")
        data = {"cause": cause, "items": items}
        toast.send_webhook(INSTALL, data, toast.payload.get("webhook_url"))
