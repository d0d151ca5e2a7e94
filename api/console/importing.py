"""Importing people: choose a file, see what it would do, then apply it.

Between the two steps the file is in the page itself, so that the server keeps none of it.
"""

import asyncio
import base64
import hashlib
from dataclasses import dataclass
from io import BytesIO
from itertools import count, takewhile
from typing import Self

from fastapi import APIRouter, Request, Response
from starlette.datastructures import UploadFile

from api.actions import imports
from api.actions.imports import Imported, Order
from api.audit import auditor
from api.console.forms import WHOLE_FORM, Fields, Posted, checked
from api.console.rendering import go_to, show
from api.console.session import CHANGE_PEOPLE
from api.deps import App
from rules.errors import Invalid, TooLarge
from rules.fields import Name
from rules.imports.files import JSON_SUFFIXES, Format
from rules.imports.lines import HOW_TO_NAME
from rules.imports.workbooks import is_workbook

router = APIRouter(prefix="/people/import", dependencies=CHANGE_PEOPLE)

# In base64, it has to fit in one request.
MAX_FILE = 8 * 1024**2
# A form's field can be 1 MiB.
_PIECE = 1_000_000
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16, or “Unicode text”",
    "windows-1252": "Western European (Windows)",
    "windows-1250": "Central European (Windows)",
    "windows-1251": "Cyrillic (Windows)",
    "windows-1255": "Hebrew (Windows)",
    "windows-1256": "Arabic (Windows)",
    "cp932": "Japanese (Shift JIS)",
    "mac-roman": "Western European (Mac)",
}


@dataclass(frozen=True)
class _File:
    name: str
    content: bytes

    @classmethod
    async def posted(cls, request: Request, fields: Fields) -> Self:
        upload = (await request.form()).get("file")
        if isinstance(upload, UploadFile) and upload.filename:
            file = cls(upload.filename, await upload.read(MAX_FILE + 1))
        else:
            pieces = takewhile(bool, (fields.get(f"piece.{n}") for n in count()))
            try:
                file = cls(fields.get("file_name"), base64.b64decode("".join(pieces)))
            except ValueError:
                raise Invalid("the file did not arrive whole: choose it again", "file") from None
        if not file.content:
            raise Invalid("the file is empty" if file.name else "choose a file", "file")
        if len(file.content) > MAX_FILE:
            most = f"{MAX_FILE >> 20} MiB"
            raise Invalid(f"import a file of over {most} with `tocsin users import`", "file")
        return file

    @property
    def pieces(self) -> list[str]:
        text = base64.b64encode(self.content).decode()
        return [text[start : start + _PIECE] for start in range(0, len(text), _PIECE)]

    @property
    def is_workbook(self) -> bool:
        return is_workbook(self.content)

    def order(self, fields: Fields) -> Order:
        sheet, id_column, topic = (
            checked(name, Name | None, fields.get(name).strip() or None)
            for name in ("sheet", "id_column", "topic")
        )
        is_json = self.name.lower().endswith(JSON_SUFFIXES)
        return Order(
            Format(is_json, fields.among("charset", [*_ENCODINGS]), sheet), id_column, topic
        )

    def fingerprint(self, order: Order) -> str:
        return hashlib.sha256(repr(order).encode() + self.content).hexdigest()


@router.get("")
async def show_import(request: Request, topic: Name | None = None) -> Response:
    return _page(request, Fields({"topic": topic or ""}))


@router.post("")
async def import_people(request: Request, fields: Posted, app: App) -> Response:
    """It applies only a file and choices whose dry run was on the page that posted them."""
    file = None
    with fields.checking({"file": "file"}):
        file = await _File.posted(request, fields)
        order, content = file.order(fields), BytesIO(file.content)
        shown = await asyncio.to_thread(file.fingerprint, order)
        try:
            if fields.get("do") == "import" and fields.get("shown") == shown:
                done = await imports.import_users(
                    app, content, order, lambda db: auditor(request, db)
                )
                return go_to(request, "/people", _summary(done))
            tried = await imports.rehearse(app, content, order, may_read=True)
            return _page(request, fields, file, tried, shown)
        except (Invalid, TooLarge) as error:
            cause = error.detail.removesuffix(HOW_TO_NAME)
            at = "charset" if cause != error.detail else error.field
            fields.refuse(at if at and at in fields.values else WHOLE_FORM, cause)
    return _page(request, fields, file)


def _summary(done: Imported) -> str:
    left_out = f", {done.failed:,} left out" if done.failed else ""
    return f"Imported: {done.created:,} new, {done.updated:,} there before{left_out}."


def _page(
    request: Request,
    fields: Fields,
    file: _File | None = None,
    tried: Imported | None = None,
    shown: str = "",
) -> Response:
    return show(
        request,
        "import",
        status=422 if fields.errors else 200,
        fields=fields,
        file=file,
        tried=tried,
        shown=shown,
        encodings=_ENCODINGS,
        most=MAX_FILE >> 20,
    )
