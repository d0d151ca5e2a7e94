"""Many users from one file."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from starlette.requests import ClientDisconnect

from api.actions import imports
from api.actions.imports import Imported, Order
from api.auth import SEND, MayRead
from api.deps import App
from api.problems import refusals
from api.uploads import Sheet, file_body, format_of
from rules.errors import Invalid
from rules.fields import Name

router = APIRouter(tags=["Users"])

_EXAMPLES = {
    "text/csv": "id,email,name,language,time_zone\n42,ada@example.org,Ada,pl,Europe/Warsaw\n",
    "application/jsonl": '{"id": "42", "email": "ada@example.org"}\n',
}


@router.post(
    "/v1/users/import",
    dependencies=[SEND],
    openapi_extra=file_body(_EXAMPLES),
    responses=refusals({415: "The body is not CSV, a workbook or JSON Lines."}),
)
async def import_users(
    request: Request,
    app: App,
    may_read: MayRead,
    topic: Annotated[Name | None, Query(description="Subscribes the imported users.")] = None,
    id_column: Annotated[Name | None, Query(description="The heading of the ids.")] = None,
    sheet: Sheet = None,
    dry_run: Annotated[bool, Query(description="Says what would change, and stops.")] = False,
) -> Imported:
    """Creates and changes users from CSV or JSON Lines, up to 200 MiB, or from a workbook.

    Only the columns that the file has are changed, and an empty cell clears its field. With no id
    column, a row is for the user who has its address. Bad rows are listed and the others imported.
    A file that is refused changes nothing.
    """
    order = Order(format_of(request, sheet, takes_json=True), id_column, topic)
    try:
        async with imports.received(request.stream()) as file:
            if dry_run:
                return await imports.rehearse(app, file, order, may_read=may_read)
            return await imports.import_users(app, file, order)
    except ClientDisconnect:
        raise Invalid("the upload was cut short") from None
