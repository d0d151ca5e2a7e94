"""A call, described once and with no I/O, and how it becomes a sync or an async method."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, overload
from uuid import uuid4

from tocsin_client.errors import Misuse
from tocsin_client.wire import segment

Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")


@dataclass(frozen=True)
class Call(Generic[Result]):
    method: str
    path: str
    #: The type of the answer or, for a list, of each item.
    shape: type[Result]
    query: Mapping[str, object] = field(default_factory=dict)
    json: object = None
    upload: bytes | Path | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    #: For a POST that does no more when it arrives twice. Other methods never do.
    repeatable: bool = False
    #: The one field of the answer that is the result.
    pick: str | None = None
    #: Whether the answer may take far longer than the client's timeout.
    slow: bool = False

    def at(self, cursor: str) -> "Call[Result]":
        return replace(self, query={**self.query, "cursor": cursor})


def path(pattern: str, *ids: object) -> str:
    return pattern.format(*map(segment, ids))


def once(idempotency_key: str | None) -> dict[str, str]:
    """The header that makes a POST safe to repeat, with a new key if none is given."""
    key = str(uuid4()) if idempotency_key is None else idempotency_key
    if not (key and key.isascii() and key.isprintable() and key == key.strip()):
        raise Misuse("an idempotency key is printable ASCII, with no space at either end")
    return {"Idempotency-Key": key}


def unchanged_since(etag: str | None) -> dict[str, str]:
    """The header that makes a PUT a `Conflict` if it would erase someone else's change."""
    if etag is not None and not (etag.isascii() and etag.isprintable() and etag.strip()):
        raise Misuse("`if_match` takes the `etag` of an earlier result")
    return {} if etag is None else {"If-Match": etag.strip()}


class Blocking(ABC):
    @abstractmethod
    def _run(self, call: Call[Result]) -> Result: ...
    @abstractmethod
    def _walk(self, call: Call[Result]) -> Iterator[Result]: ...


class Awaiting(ABC):
    @abstractmethod
    async def _run(self, call: Call[Result]) -> Result: ...
    @abstractmethod
    def _walk(self, call: Call[Result]) -> AsyncIterator[Result]: ...


class _Method(Generic[Arguments, Result]):
    def __init__(self, describe: Callable[Concatenate[Any, Arguments], Call[Result]]) -> None:
        self._describe = describe

    def _bind(self, client: object, runner: str) -> Any:
        if client is None:
            return self._describe
        describe, run = self._describe.__get__(client), getattr(client, runner)
        return wraps(describe)(lambda *args, **kwargs: run(describe(*args, **kwargs)))


class operation(_Method[Arguments, Result]):
    """Makes a method that returns the call's result, or on the async client a coroutine of it."""

    @overload
    def __get__(self, client: Blocking, owner: type) -> Callable[Arguments, Result]: ...
    @overload
    def __get__(
        self, client: Awaiting, owner: type
    ) -> Callable[Arguments, Coroutine[Any, Any, Result]]: ...
    def __get__(self, client: object, owner: type) -> Any:
        return self._bind(client, "_run")


class listing(_Method[Arguments, Result]):
    """Makes a method that iterates over a list, and fetches each page when it is reached."""

    @overload
    def __get__(self, client: Blocking, owner: type) -> Callable[Arguments, Iterator[Result]]: ...
    @overload
    def __get__(
        self, client: Awaiting, owner: type
    ) -> Callable[Arguments, AsyncIterator[Result]]: ...
    def __get__(self, client: object, owner: type) -> Any:
        return self._bind(client, "_walk")
