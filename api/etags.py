"""`ETag` and `If-Match`, so that a save does not erase a change that its sender has not seen."""

import hashlib
import json
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Header, Response
from pydantic import BaseModel

from api.problems import refusals
from rules.errors import Stale

Answer = TypeVar("Answer", bound=BaseModel)

_ETAG = {"description": "For `If-Match` when it is saved.", "schema": {"type": "string"}}
# As a route's `responses`.
TAGGED: dict[int | str, dict[str, Any]] = {200: {"headers": {"ETag": _ETAG}}}
CONDITIONAL = TAGGED | refusals({412: "It has changed since `If-Match` was read."})


def _tag_of(answer: BaseModel) -> str:
    content = json.dumps(answer.model_dump(mode="json"), sort_keys=True)
    return hashlib.sha256(content.encode()).hexdigest()[:32]


def tagged(response: Response, answer: Answer) -> Answer:
    response.headers["ETag"] = f'"{_tag_of(answer)}"'
    return answer


@dataclass(frozen=True)
class _Condition:
    response: Response
    if_match: str | None

    def answer(self, before: Answer | None, after: Answer) -> Answer:
        """Call it in the transaction that read `before` under a lock, which a refusal undoes."""
        if self.if_match is not None and not (before and _allows(self.if_match, before, after)):
            cause = "it has changed since it was read: get it again, and redo the change"
            raise Stale(cause if before else "it does not exist", "If-Match")
        return tagged(self.response, after)


def _allows(if_match: str, before: BaseModel, after: BaseModel) -> bool:
    # A proxy that compresses an answer marks its tag as weak.
    given = {tag.strip().removeprefix("W/").strip('"') for tag in if_match.split(",")}
    # What changes nothing erases nothing, so a request whose answer was lost can be repeated.
    return "*" in given or _tag_of(before) in {*given, _tag_of(after)}


async def _condition(
    response: Response,
    if_match: Annotated[
        str | None, Header(description="An `ETag`. Nothing is saved if it has changed since.")
    ] = None,
) -> _Condition:
    return _Condition(response, if_match)


Condition = Annotated[_Condition, Depends(_condition)]
