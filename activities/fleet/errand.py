"""The next request that one script needs: to be queued, found, asked after or cancelled."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from activities.services import Services
from activities.steps import present
from activities.toasts.change import changing
from activities.toasts.handover import rechecked
from channels.fleet import FleetApi, FleetDown, FleetRefusal, ScriptResult
from channels.wrapper import page_url, script_for
from kinds.base import Drop
from models.fleet import mirror, scripts
from models.fleet.scripts import Script
from rules.errors import NotFound
from rules.fleet import FIRST_LOOK, LOST_REPLY_WAIT, REFUSED_WAIT, REST, next_look
from rules.reasons import Reason
from rules.toasts import (
    BAD_CONFIGURATION,
    NO_RESULT,
    RESULT_TIME_LIMIT,
    SCRIPTS_OFF,
    TIMED_OUT,
    Failure,
    failure_of,
    kept_output,
)
from rules.tokens import Purpose


@dataclass(frozen=True)
class Errand:
    services: Services
    fleet: FleetApi
    script: Script
    step_time: datetime

    @property
    def now(self) -> datetime:
        return present(self.step_time)

    async def run(self) -> None:
        """Raises FleetDown. A refusal may be of this one host, so it holds up no other."""
        script = self.script
        try:
            if script.posted_at is None:
                await self._post()
            elif script.fleet_execution_id is None:
                await self._look_for_lost(script.posted_at)
            elif script.toast_uuid is None:
                await self._cancel(script.fleet_execution_id)
            else:
                await self._ask_for_result(script.fleet_execution_id, script.posted_at)
        except NotFound:
            # Its toast was deleted just now, so the next round cancels it.
            return
        except FleetRefusal as refusal:
            await self._put_off(self.now + REFUSED_WAIT, str(refusal))
        except FleetDown:
            # To the back of the line, in case it is this request that Fleet fails on.
            await self._put_off(self.now)
            raise

    async def _post(self) -> None:
        script, services = self.script, self.services
        if script.toast_uuid is None:
            return
        async with rechecked(services, script.execution_id, self.now) as change:
            now = self.now
            if change is None or not await scripts.claim(
                change.db, script.execution_id, now, now + LOST_REPLY_WAIT
            ):
                return
        credential = services.tokens.make(Purpose.TOAST, script.execution_id)
        text = script_for(page_url(services.settings.public_url, credential, script.toast_uuid))
        try:
            await self._note_queued(await self.fleet.run_script(script.fleet_host_id, text))
        except FleetDown as down:
            if not down.may_have_acted:
                await self._unclaim(now)
            raise
        except FleetRefusal as refusal:
            await self._unclaim(now)
            if refusal.status != 422:
                raise
            exit_code = SCRIPTS_OFF if refusal.means_scripts_off else BAD_CONFIGURATION
            await self._record(ScriptResult(exit_code=exit_code, output=str(refusal)))

    async def _look_for_lost(self, posted_at: datetime) -> None:
        """The queue comes first, since a script moves from there to the feed."""
        script, is_sure = self.script, True
        for listing in (self.fleet.waiting_scripts, self.fleet.recent_scripts):
            for theirs in await listing(script.fleet_host_id):
                result = await self.fleet.result(theirs)
                if result and script.execution_id.hex in result.script_contents:
                    return await self._note_queued(theirs, at=self.now)
                # Some releases show a script's text only once it is first in the queue.
                is_sure &= result is not None or listing == self.fleet.recent_scripts
        if is_sure and script.fetched_at is None:
            return await self._unclaim(posted_at)
        if is_sure and self.now >= posted_at + RESULT_TIME_LIMIT:
            return await self._record(ScriptResult(exit_code=TIMED_OUT), NO_RESULT)
        return await self._look_later(posted_at)

    async def _cancel(self, theirs: str) -> None:
        # It has run already, or cannot be cancelled. Its page refuses to load in any case.
        with suppress(FleetRefusal):
            await self.fleet.cancel(self.script.fleet_host_id, theirs)
        async with self.services.database.connect() as db:
            await scripts.forget(db, self.script.execution_id)

    async def _ask_for_result(self, theirs: str, posted_at: datetime) -> None:
        fetched_at = self.script.fetched_at
        is_late = self.now >= (fetched_at or posted_at) + RESULT_TIME_LIMIT
        # Someone may have cancelled it in Fleet. This is asked first, in case it ends meanwhile.
        waits = not is_late or theirs in await self.fleet.waiting_scripts(self.script.fleet_host_id)
        result = await self.fleet.result(theirs)
        if result and result.exit_code is not None:
            await self._record(result)
        elif waits and not (is_late and fetched_at):
            await self._look_later(posted_at)
        else:
            if waits:
                # Or orbit would run it again, beside the next attempt.
                with suppress(FleetRefusal):
                    await self.fleet.cancel(self.script.fleet_host_id, theirs)
            await self._record(ScriptResult(exit_code=TIMED_OUT), NO_RESULT)

    async def _record(self, result: ScriptResult, failure: Failure | None = None) -> None:
        script, exit_code = self.script, result.exit_code
        assert exit_code is not None and script.host_id and script.toast_uuid
        failure = failure or failure_of(exit_code)
        output = kept_output(result.output.replace("\0", ""), ())
        runtime = result.runtime if 0 < result.runtime < 2**31 else 0
        async with changing(self.services, script.host_id, script.toast_uuid, self.now) as change:
            await scripts.forget(change.db, script.execution_id)
            if change.execution and change.execution.id == script.execution_id:
                await change.record(exit_code, failure, output, runtime)
            if exit_code == SCRIPTS_OFF:
                await mirror.set_scripts_off(change.db, script.host_id)
                await change.obey(Drop(Reason.SCRIPTS_DISABLED))
            elif failure:
                await mirror.rest(change.db, script.host_id, self.now + REST)

    async def _note_queued(self, theirs: str, at: datetime | None = None) -> None:
        async with self.services.database.connect() as db:
            await scripts.note_queued(
                db, self.script.execution_id, theirs, at or self.now + FIRST_LOOK
            )

    async def _unclaim(self, posted_at: datetime) -> None:
        async with self.services.database.connect() as db:
            await scripts.unclaim(db, self.script.execution_id, posted_at)

    async def _look_later(self, posted_at: datetime) -> None:
        page_loaded = self.script.fetched_at is not None
        at = next_look(posted_at, self.now, page_loaded=page_loaded)
        async with self.services.database.connect() as db:
            await scripts.look_later(db, self.script, at)

    async def _put_off(self, until: datetime, refusal: str | None = None) -> None:
        async with self.services.database.connect() as db:
            await scripts.put_off(db, self.script.execution_id, until, refusal)
