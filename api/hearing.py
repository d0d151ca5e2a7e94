"""Takes in what providers say, by request or over a channel's own connection, and in time."""

import asyncio
import time
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from typing import Any

import psycopg
import structlog

from activities.services import Services
from api.actions import callbacks
from api.actions.callbacks import Taken
from channels.base import Channel
from channels.callbacks import Heard, News, Press, Reply
from channels.wording import say
from models.delivery import bounces
from models.people import users
from rules.errors import Unavailable

log = structlog.get_logger()

# For a press that its provider will not repeat. Someone is looking at the button meanwhile.
TRY_FOR_SECONDS = 20
SHUTDOWN_SECONDS = 8
LONGEST_RECONNECT_SECONDS = 60

_SENTENCES = {
    Taken.OVERRULED: "overruled",
    Taken.CANNOT_SNOOZE: "cannot_snooze",
    Taken.WITHDRAWN: "withdrawn",
    Taken.ACCESS_DENIED: "access_denied",
    Taken.SOMEONE_ELSE: "someone_else",
    None: "try_again",
}


class Hearing:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._under_way: set[asyncio.Task[Any]] = set()
        self._stopping = False

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Runs each channel that listens. Leaving finishes what was acknowledged."""
        channels = (each for each in self._services.channels.set_up.values() if each.does("listen"))
        listeners = [asyncio.create_task(self._listen(channel)) for channel in channels]
        try:
            yield
        finally:
            self._stopping = True
            for listener in listeners:
                listener.cancel()
            with suppress(TimeoutError):
                async with asyncio.timeout(SHUTDOWN_SECONDS):
                    # A press that fails begins another task, which tells the person.
                    while unfinished := [t for t in (*listeners, *self._under_way) if not t.done()]:
                        await asyncio.wait(unfinished)
            for task in self._under_way:
                task.cancel()

    async def hear(self, channel: Channel, heard: Heard) -> list[Taken]:
        """Each commits by itself. If one cannot be settled now, the provider may repeat them all.

        When the channel's `reply_seconds` are over it returns nothing, and the recording goes on.
        """
        recording = self._record_all(channel, [p for p in heard if not isinstance(p, Reply)])
        if channel.reply_seconds is None:
            return await recording
        task = self._in_background(recording)
        await asyncio.wait([task], timeout=channel.reply_seconds)
        taken: list[Taken] = task.result() if task.done() else []
        return taken

    async def _listen(self, channel: Channel) -> None:
        pause = 1
        while True:
            began = time.monotonic()
            try:
                return await channel.listen(partial(self.hear, channel))
            except Exception as fault:
                log.error("a channel lost its connection", channel=channel.name, cause=str(fault))
            was_up = time.monotonic() - began > LONGEST_RECONNECT_SECONDS
            pause = 1 if was_up else min(pause * 2, LONGEST_RECONNECT_SECONDS)
            await asyncio.sleep(pause)

    async def _record_all(self, channel: Channel, heard: list[News]) -> list[Taken]:
        results = []
        for news in heard:
            if isinstance(news, Press) and news.tell:
                taken = await self._insist(channel, news)
                if taken is not Taken.RECORDED:
                    self._in_background(self._tell(channel, news, taken))
            else:
                taken = await callbacks.record(self._services, channel, news, datetime.now(UTC))
            results += [taken] if taken else []
        return results

    async def _insist(self, channel: Channel, press: Press) -> Taken | None:
        give_up_at, now = time.monotonic() + TRY_FOR_SECONDS, datetime.now(UTC)
        while True:
            with suppress(Unavailable, psycopg.OperationalError):
                return await callbacks.record(self._services, channel, press, now)
            if self._stopping or time.monotonic() > give_up_at:
                return None
            await asyncio.sleep(TRY_FOR_SECONDS / 20)

    async def _tell(self, channel: Channel, press: Press, taken: Taken | None) -> None:
        assert press.tell
        language = self._services.settings.default_language
        with suppress(psycopg.OperationalError):
            async with self._services.database.connect() as db:
                sent = await bounces.find(db, channel.name, *press.ids)
                user = await users.find(db, sent.user_id) if sent else None
                language = (user and user.language) or language
        async with asyncio.timeout(channel.timeout):
            await press.tell(say(language, f"replies.{_SENTENCES.get(taken, 'out_of_date')}"))

    def _in_background(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._under_way.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._under_way.discard(task)
        if not task.cancelled() and (fault := task.exception()):
            # Its text may quote a URL that the provider gave.
            log.error("a provider's callback was not seen through", cause=type(fault).__name__)
