"""Tells each open stream in this process when its inbox changes.

One connection listens and one task counts, whatever the number of streams.
"""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from uuid import UUID

import structlog

from models.db import Database, in_batches
from models.people import inbox, inbox_changes
from models.people.inbox_changes import Change
from models.tables.people import User
from rules.tenants import Tenant, handle_in
from rules.tokens import Handle

log = structlog.get_logger()

# The changes of this long become one event.
COALESCE_SECONDS = 0.1
RETRY_SECONDS = 1
# Well within the minute after which proxies close a silent connection.
QUIET_SECONDS = 15
STREAMS_PER_COUNT = 250


@dataclass(eq=False, slots=True)
class _Stream:
    user_id: str
    tenant: Tenant | None
    # Not the ids: a user or a tenant that is deleted and made anew is another.
    handle: Handle
    # Only the latest, so that a slow reader costs no memory. None ends the stream.
    unread: int | None = None
    news: asyncio.Event = field(default_factory=asyncio.Event)

    def tell(self, unread: int | None) -> None:
        self.unread = unread
        self.news.set()


class LiveInboxes:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._streams: dict[str, set[_Stream]] = {}
        self._changed: set[_Stream] = set()
        self._changed_events: set[UUID] = set()
        self._work = asyncio.Event()
        self._open = False

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Leaving ends every stream."""
        tasks = [asyncio.create_task(self._listen()), asyncio.create_task(self._count())]
        self._open = True
        try:
            yield
        finally:
            self._open = False
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
            for streams in self._streams.values():
                for stream in streams:
                    stream.tell(None)

    async def follow(
        self, user: User, tenant: Tenant | None, seconds: float
    ) -> AsyncGenerator[int | None]:
        """The unread count now and after each change, for this long or until either is gone.

        None says that nothing has changed for `QUIET_SECONDS`.
        """
        clock = asyncio.get_running_loop().time
        stream, ends = _Stream(user.id, tenant, handle_in(tenant, user.handle)), clock() + seconds
        self._streams.setdefault(user.id, set()).add(stream)
        self._note([stream])
        try:
            while self._open and clock() < ends:
                try:
                    async with asyncio.timeout_at(min(ends, clock() + QUIET_SECONDS)):
                        await stream.news.wait()
                except TimeoutError:
                    yield None
                    continue
                stream.news.clear()
                if stream.unread is None:
                    return
                yield stream.unread
        finally:
            self._streams[user.id].remove(stream)
            if not self._streams[user.id]:
                del self._streams[user.id]

    def _all(self) -> list[_Stream]:
        return [stream for streams in self._streams.values() for stream in streams]

    def _hearing(self, user_id: str, tenant: str | None) -> list[_Stream]:
        """A tenant's stream is not even counted anew for another's change, which it would show."""
        theirs = self._streams.get(user_id, ())
        return [stream for stream in theirs if not stream.tenant or stream.tenant.id == tenant]

    def _hear(self, change: Change) -> None:
        for id_ in filter(self._streams.__contains__, change.users):
            self._note(
                self._streams[id_] if change.everywhere else self._hearing(id_, change.tenant)
            )
        if change.ended:
            self._note(s for s in self._all() if s.tenant and s.tenant.id == change.ended)
        if change.notification and self._streams:
            self._changed_events.add(change.notification)
            self._work.set()

    def _note(self, streams: Iterable[_Stream]) -> None:
        self._changed.update(streams)
        if self._changed:
            self._work.set()

    async def _listen(self) -> None:
        while True:
            try:
                async with inbox_changes.listening(self._database.url) as changes:
                    # Whatever changed while nobody listened was announced to nobody.
                    self._note(self._all())
                    async for change in changes:
                        self._hear(change)
            except Exception as error:
                log.warning("not hearing of inbox changes", cause=type(error).__name__)
            await asyncio.sleep(RETRY_SECONDS)

    async def _count(self) -> None:
        while await self._work.wait():
            self._work.clear()
            streams, self._changed = self._changed, set()
            events, self._changed_events = self._changed_events, set()
            try:
                await self._tell(streams, events)
            except Exception as error:
                log.warning("could not count changed inboxes", cause=type(error).__name__)
                await asyncio.sleep(RETRY_SECONDS)
                self._note(self._all())
            await asyncio.sleep(COALESCE_SECONDS)

    async def _tell(self, streams: set[_Stream], events: set[UUID]) -> None:
        if events:
            async with self._database.connect() as db:
                holders = await inbox_changes.holders(db, [*events], [*self._streams])
            streams.update(stream for holder in holders for stream in self._hearing(*holder))
        for batch in in_batches(sorted(streams, key=lambda s: s.user_id), STREAMS_PER_COUNT):
            whole = list({stream.user_id for stream in batch if not stream.tenant})
            parts = list({(s.user_id, s.tenant.handle) for s in batch if s.tenant})
            async with self._database.connect() as db:
                unread = await inbox.unread_by_handle(db, whole) if whole else {}
                unread |= await inbox.unread_in_tenants(db, parts) if parts else {}
            for stream in batch:
                stream.tell(unread.get(stream.handle))
