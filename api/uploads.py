"""A route whose body is a file of rows: its media types, and what they say of it."""

from email.message import Message
from typing import Annotated, Any

from fastapi import HTTPException, Query, Request

from rules.fields import Name
from rules.imports.files import Format

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
TABLES = ("text/csv", "text/tab-separated-values", XLSX)
JSON_LINES = ("application/jsonl", "application/x-ndjson", "application/x-jsonlines")

Sheet = Annotated[
    Name | None, Query(description="A workbook's sheet, where several have such a table.")
]


def format_of(request: Request, sheet: str | None, *, takes_json: bool = False) -> Format:
    header = Message()
    header["Content-Type"] = request.headers.get("content-type", "")
    is_json = takes_json and header.get_content_type() in JSON_LINES
    if not is_json and header.get_content_type() not in TABLES:
        taken = "text/csv, application/jsonl" if takes_json else "text/csv"
        raise HTTPException(415, f"send the file as the body, as {taken} or {XLSX}")
    return Format(is_json, header.get_content_charset("utf-8"), sheet)


def file_body(examples: dict[str, str]) -> dict[str, Any]:
    """For `openapi_extra`: a workbook, or text of these media types."""
    content: dict[str, Any] = {
        media_type: {"schema": {"type": "string"}, "example": example}
        for media_type, example in examples.items()
    }
    content[XLSX] = {"schema": {"type": "string", "format": "binary"}}
    return {"requestBody": {"required": True, "content": content}}
