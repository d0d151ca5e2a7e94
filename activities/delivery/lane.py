"""What a worker holds for each channel: its providers, and the limits that its steps share."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import astuple
from datetime import datetime, timedelta

from activities.delivery.connections import Connections
from activities.delivery.gate import Gate
from activities.delivery.outlets import Outlet
from channels.base import Channel
from channels.sending import Content
from config.settings import Settings
from rules.redaction import quotations, redact
from rules.runs import Queue, Rank, Share

# The most messages that a worker has sent and not recorded, and so the most that its crash can
# repeat. Each rank leaves some to those above it, which then never wait for it.
IN_FLIGHT = 100
KEPT_FREE = {Rank.USUAL: 5, Rank.LAST: 10}
# Two parts of the last rank fit, so that one is sent while the other is recorded.
PART = (IN_FLIGHT - KEPT_FREE[Rank.LAST]) // 2
# What is claimed, rechecked and written at once, since each statement has a cost of its own.
CHUNK = 2 * PART
# The most messages that a worker holds in memory.
IN_HAND = 3 * CHUNK + KEPT_FREE[Rank.LAST]
# And the most mebibytes of files. One round takes up to ten.
FILES_IN_HAND = 30
# The loops that a backlog is worked on with, and those that a share may have when each new
# event brings its own, lest it wait behind one that hangs.
LOOPS_FOR_BACKLOG = 3
MOST_LOOPS = 8


class Lane:
    def __init__(self, name: str, channel: Channel | None, settings: Settings) -> None:
        """With no channel, or one that is not set up, it has no outlets and skips everything."""
        self.name, self.channel = name, channel
        self.connections = settings.email_connections
        providers = channel.providers() if channel and channel.is_set_up else {}
        self.outlets = {
            key: Outlet(key, provider, Connections(self.connections))
            for key, provider in providers.items()
        }
        # The outlet that took the latest message, which will most likely take the next.
        self.likely = next(iter(self.outlets.values()), None)
        self.in_hand = Gate(IN_HAND, KEPT_FREE)
        self.files_in_hand = Gate(FILES_IN_HAND, KEPT_FREE)
        self.in_flight = Gate(IN_FLIGHT, KEPT_FREE)
        # Under a rate limit, one loop at a time waits for the next slot.
        self.next_slot = Gate(1)
        # A provider limits lookups apart from messages, and far more tightly.
        self.lookups_rest_until: datetime | None = None
        self.loops = Counter[Share]()
        self.wanted = asyncio.Event()
        self._listeners: list[asyncio.Future[None]] = []
        self._secrets = settings.secret_values()
        self._secrets += [secret for provider in providers.values() for secret in provider.secrets]

    @property
    def queue(self) -> str:
        """No worker polls for a channel that is not set up, and any can skip its deliveries.

        Whoever asks is about to put a step there, so this worker must poll it from now on.
        """
        self.wanted.set()
        return self.name if self.outlets else Queue.EMAIL

    @property
    def interval(self) -> float:
        return self.likely.interval if self.likely else 0

    @property
    def is_paced(self) -> bool:
        return bool(self.likely and (self.interval or self.likely.free_at > time.monotonic()))

    @property
    def needs_address(self) -> bool:
        return self.channel is None or self.channel.needs_address

    def pause(self, length: timedelta) -> None:
        if self.likely:
            self.likely.free_at = max(
                self.likely.free_at, time.monotonic() + length.total_seconds()
            )

    def has_room(self, share: Share) -> bool:
        """For one more loop. Under a rate limit, more would only wait for the same slots."""
        return self.loops[share] < (2 if self.interval else MOST_LOOPS)

    @property
    def is_attended(self) -> bool:
        """Whether a step that is under way will take up whatever is planned now."""
        return bool(self._listeners or self.loops.total())

    def hand_over(self) -> bool:
        """Tells one such step that there is more, which is quicker than to start another."""
        if self._listeners and not self._listeners[-1].done():
            self._listeners[-1].set_result(None)
        return self.is_attended

    async def listen(self, seconds: float, loops: Iterable[asyncio.Future[None]] = ()) -> bool:
        """Whether the caller was handed more before the time was up or one of its loops ended."""
        self._listeners.append(handed := asyncio.get_running_loop().create_future())
        try:
            await asyncio.wait([handed, *loops], timeout=seconds, return_when="FIRST_COMPLETED")
        finally:
            self._listeners.remove(handed)
        return handed.done()

    async def wait_for(self, share: Share, seconds: float) -> None:
        """Until this worker has stopped working on the share."""
        ends = time.monotonic() + seconds
        while self.loops[share] and time.monotonic() < ends:
            await asyncio.sleep(min(0.25, seconds / 20))

    def describe(self, error: Exception, hidden: Content | None = None) -> str:
        """`hidden` is a transactional message, which a provider's refusal may quote."""
        text = str(error)
        quoted = quotations(text, *map(str, astuple(hidden))) if hidden else []
        return redact(text, [*self._secrets, *quoted])


class Lanes(Mapping[str, Lane]):
    """Lists those of the channels that are set up. Any other name has one too."""

    def __init__(self, channels: Mapping[str, Channel], settings: Settings) -> None:
        self._settings = settings
        self._lanes = {name: Lane(name, channel, settings) for name, channel in channels.items()}

    def __getitem__(self, name: str) -> Lane:
        if name not in self._lanes:
            self._lanes[name] = Lane(name, None, self._settings)
        return self._lanes[name]

    def __iter__(self) -> Iterator[str]:
        return (name for name, lane in self._lanes.items() if lane.outlets)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    async def aclose(self) -> None:
        for lane in self._lanes.values():
            for outlet in lane.outlets.values():
                await outlet.provider.aclose()
