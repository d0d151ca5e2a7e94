"""Calls a kind's hooks: with no lock or connection held, in bounded time, whatever they raise."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

import psycopg
import structlog
from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from activities.services import Services
from channels.calling import call_plugin
from kinds.base import Drop, Hold, Toast
from models.laptops import hosts, toasts
from models.laptops.toasts import Row
from rules.fields import Data
from rules.hosts import why_no_toasts
from rules.reasons import Reason
from rules.redaction import redact
from rules.toasts import SHORT_WAIT, HostFacts
from rules.views import View

log = structlog.get_logger()

HOOK_SECONDS = 8
_THREADS = ThreadPoolExecutor(32, thread_name_prefix="kind")

_STATE: TypeAdapter[dict[str, Any]] = TypeAdapter(Data)
_VERDICT: TypeAdapter[Hold | Drop | None] = TypeAdapter(Hold | Drop | None)


class KindFailed(Exception):
    """Its cause is in the log."""


async def call_hook(hook: Callable[..., Any], *arguments: object) -> Any:
    async with asyncio.timeout(HOOK_SECONDS):
        return await call_plugin(_THREADS, hook, *arguments)


@dataclass(frozen=True, slots=True)
class ToastCase:
    """A toast as it was read."""

    services: Services
    row: Row
    host: HostFacts
    now: datetime

    @classmethod
    async def load(cls, services: Services, uuid: UUID, now: datetime) -> "ToastCase":
        async with services.database.connect() as db:
            row = await toasts.get(db, uuid)
            return cls(services, row, await hosts.facts(db, row.host_id), max(now, row.updated_at))

    @property
    def language(self) -> str:
        return self.host.language or self.services.settings.default_language

    def toast(self, due: bool = False) -> Toast:
        row = self.row
        return Toast(
            uuid=row.uuid,
            host=self.host,
            payload=deepcopy(row.payload),
            state=deepcopy(row.state),
            status=row.status,
            displayed_at=row.displayed_at,
            item_statuses=dict(row.item_statuses),
            language=self.language,
            now=self.now,
            due=due,
        )

    async def ask(
        self, hook: str, toast: Toast, *arguments: object, read: Callable[[Any], Any] = bool
    ) -> Any:
        """`read` checks the answer, so that a wrong one is the kind's fault too."""
        try:
            kind = self.services.kinds.get(self.row.kind)
            answer = read(await call_hook(getattr(kind, hook), toast, *arguments))
            toast.state = _STATE.validate_python(to_jsonable_python(toast.state))
            to_jsonable_python(toast.wishes)
        except Exception as error:
            if isinstance(error, psycopg.OperationalError):
                await self._raise_if_database_is_down()
            cause = redact(repr(error), self.services.settings.secret_values())
            names = {"kind": self.row.kind, "hook": hook, "toast": str(self.row.uuid)}
            log.error("a toast's kind failed", cause=cause, **names)
            raise KindFailed(cause) from None
        return answer

    async def _raise_if_database_is_down(self) -> None:
        # The error may be from a plugin's own database.
        async with self.services.database.connect() as db:
            await db.ping()

    async def recheck(self, due: bool) -> tuple[Toast, Hold | Drop | None]:
        """Nothing goes out unchecked: a kind that fails is asked again in a minute."""
        toast = self.toast(due)
        if reason := why_no_toasts(self.host):
            return toast, Drop(reason)
        try:
            return toast, await self.ask("recheck", toast, read=_VERDICT.validate_python)
        except KindFailed:
            return self.toast(due), Hold(self.now + SHORT_WAIT, Reason.KIND_ERROR) if due else None

    async def view(self) -> View:
        view: View = await self.ask("render", self.toast(), read=View.model_validate)
        statuses = self.row.item_statuses
        items = [
            i.model_copy(update={"status": statuses.get(i.name, i.status)}) for i in view.items
        ]
        return view.model_copy(update={"items": items})
