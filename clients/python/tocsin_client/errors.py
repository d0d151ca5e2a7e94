"""Everything that the client raises is a `TocsinError`."""

from tocsin_client.results import Problem


class TocsinError(Exception):
    #: Of a failed `notify`. Sending the event again with this key cannot make a second one.
    idempotency_key: str | None = None


class Misuse(TocsinError, ValueError):
    """An argument or setting that cannot be sent. No request was made."""


class BadSignature(TocsinError):
    """A request that Tocsin did not sign, or signed too long ago."""


class NoAnswer(TocsinError):
    """Nothing usable came back. With `maybe_done`, the server may have acted all the same."""

    def __init__(self, message: str, maybe_done: bool = True) -> None:
        super().__init__(message)
        self.maybe_done = maybe_done


class ApiError(TocsinError):
    """The server, or a proxy before it, answered with an error."""

    def __init__(self, problem: Problem, retry_after: float | None = None) -> None:
        super().__init__(problem)
        self.problem = problem
        self.status = problem.status
        self.retry_after = retry_after

    def __str__(self) -> str:
        return f"{self.status} {self.problem.title}: {self.problem.detail}"


class Unauthorized(ApiError):
    """401: the key is wrong or revoked, or the user token has expired."""


class Forbidden(ApiError):
    """403: the key lacks a scope."""


class NotFound(ApiError):
    """404."""


class Conflict(ApiError):
    """409: a key was used with another body, or the thing's state does not allow this.

    412: it has changed since the `etag` in `if_match` was read.
    """


class Invalid(ApiError):
    """413, 415 or 422. `problem.errors` names the fields."""


BY_STATUS: dict[int, type[ApiError]] = {
    401: Unauthorized,
    403: Forbidden,
    404: NotFound,
    409: Conflict,
    412: Conflict,
    413: Invalid,
    415: Invalid,
    422: Invalid,
}
