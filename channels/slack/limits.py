"""Tells the limit on one person's conversation from the workspace's, which Slack does not."""

import time
from collections import deque

from channels.sending import Message, SendError

# Slack takes about one message a second for each conversation, and short bursts.
SECONDS_APART = 1.0
LATELY_SECONDS = 10.0


class Limits:
    """A limit is the workspace's, unless it looks like one person's from this worker."""

    def __init__(self) -> None:
        self._tried: deque[tuple[float, str, object]] = deque(maxlen=1000)
        # Who was refused since the last acceptance.
        self._refused: set[str] = set()
        # On the monotonic clock: the last turn that a refused message was given, by person.
        self._turns: dict[str, float] = {}

    def trying(self, message: Message) -> None:
        self._tried.append((time.monotonic(), message.to, message.id))

    def accepted(self) -> None:
        self._refused.clear()

    def judged(self, message: Message, error: SendError) -> SendError:
        if error.retry_after is None:
            return error
        now, to = time.monotonic(), message.to
        self._refused.add(to)
        is_busy = any(
            whom == to and id_ != message.id and at > now - LATELY_SECONDS
            for at, whom, id_ in self._tried
        )
        if not is_busy or len(self._refused) > 1:
            return error
        # Were they all to come back together, all but one would be refused again.
        self._turns = {whom: at for whom, at in self._turns.items() if at > now}
        turn = max(now + error.retry_after, self._turns.get(to, 0) + SECONDS_APART)
        self._turns[to] = turn
        return SendError(str(error), retry_after=turn - now, specific=True)
