"""Refusals that name their cause. The API turns each into a problem with its status."""


class Refusal(Exception):
    status = 400

    def __init__(self, detail: str, field: str | None = None) -> None:
        super().__init__(detail)
        self.detail = detail
        self.field = field


class Unauthorized(Refusal):
    status = 401


class Forbidden(Refusal):
    status = 403


class NotFound(Refusal):
    status = 404


class Conflict(Refusal):
    status = 409


class Stale(Refusal):
    status = 412


class TooLarge(Refusal):
    status = 413


class Invalid(Refusal, ValueError):
    """Also a ValueError, so that Pydantic validators can raise it."""

    status = 422


class Unavailable(Refusal):
    status = 503
