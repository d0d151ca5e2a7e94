class AgentError(Exception):
    """A fault whose message says what to mend. It never holds a secret."""


class ServerError(AgentError):
    """A call failed. `status` is None when there was no usable answer."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class LockHeld(AgentError):
    """Another process has the lock."""
