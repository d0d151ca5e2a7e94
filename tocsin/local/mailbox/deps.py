"""What the mailbox's routes are given."""

from typing import Annotated

from fastapi import Depends, HTTPException, Request

from tocsin.local.mailbox.store import Store, Summary


async def _store(request: Request) -> Store:
    store: Store = request.app.state.store
    return store


Messages = Annotated[Store, Depends(_store)]


async def _message(message_id: int, store: Messages) -> Summary:
    if summary := store.summary(message_id):
        return summary
    raise HTTPException(404, f"There is no message {message_id}.")


Message = Annotated[Summary, Depends(_message)]
