"""What a route can ask for in its signature."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime
from typing import Annotated

from fastapi import Depends, Path, Request
from pydantic import BeforeValidator

from activities.services import Services
from api.middleware import from_path
from models.db import Db
from rules.fields import Key, Name


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


App = Annotated[Services, Depends(_services)]


async def _read(services: App) -> AsyncIterator[Db]:
    async with services.database.connect() as db:
        yield db


async def _write(services: App) -> AsyncIterator[Db]:
    async with services.transaction() as db:
        yield db


async def _change_user(services: App) -> AsyncIterator[Db]:
    async with services.user_transaction() as db:
        yield db


async def _now() -> datetime:
    return datetime.now(UTC)


# The function's scope ends before the response is sent, so an answer means that it is committed.
# A route that holds one of these must not take a second connection: under load, none may be left.
Read = Annotated[Db, Depends(_read, scope="function")]
Write = Annotated[Db, Depends(_write, scope="function")]
ChangeUser = Annotated[Db, Depends(_change_user, scope="function")]
Now = Annotated[datetime, Depends(_now)]

PathName = Annotated[Name, BeforeValidator(from_path), Path()]
PathKey = Annotated[Key, Path(examples=["comment"])]
