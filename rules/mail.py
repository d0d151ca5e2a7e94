"""What an event may add to its emails: an address for replies, headers and files."""

import mimetypes
import re
from base64 import b64decode
from email.utils import quote as escape_quotes
from email.utils import unquote as strip_quotes
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    StringConstraints,
    WithJsonSchema,
    model_validator,
)

from rules.addresses import clean_address
from rules.errors import Invalid
from rules.fields import ONE_LINE, STORABLE, Body

MAX_ATTACHED_BYTES = 10 * 1024 * 1024
MAX_FILES = 20
MAX_HEADERS = 20

_HEADER_NAME = re.compile(r"(?i)x-[a-z0-9-]{1,58}|list-id")
# An override of direction can make fdp.exe look like exe.pdf.
_UNFIT_FOR_NAME = re.compile("[/\\\\\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_MEDIA_TYPE = re.compile(r"""(?i)[\w.+-]+/[\w.+-]+( ?; ?[\w-]+=([\w.+-]+|"[\w .+-]+"))*""", re.A)


def split_mailbox(text: str) -> tuple[str, str]:
    """The name and address of `address` or `Name <address>`. The name may hold commas."""
    name, _, rest = text.strip().rpartition("<")
    return strip_quotes(name.strip()), clean_address(rest.removesuffix(">"))


def _mailbox(text: str) -> str:
    before, _, last = text.strip().rpartition("<")
    if last.count("@") > 1 or ("<" in before and "@" in before and not before.startswith('"')):
        raise Invalid("give one address")
    name, address = split_mailbox(text)
    needs_quotes = re.search(r'[()<>@,;:\\".\[\]]', name)
    name = f'"{escape_quotes(name)}"' if needs_quotes else name
    return f"{name} <{address}>" if name else address


Mailbox = Annotated[
    str,
    StringConstraints(max_length=400),
    ONE_LINE,
    STORABLE,
    AfterValidator(_mailbox),
    Field(examples=["Support <support@example.org>"]),
]


def _header_name(name: str) -> str:
    if not _HEADER_NAME.fullmatch(name):
        hint = ": use `reply_to`" if name.lower() == "reply-to" else ""
        raise Invalid(f"only List-Id and headers that start with X- may be set{hint}")
    return name


def _headers(headers: dict[str, str]) -> dict[str, str]:
    by_name = {name.lower(): value for name, value in headers.items()}
    if len(by_name) < len(headers):
        raise Invalid("a header is given twice, in different spellings")
    if "list-id" in by_name and not by_name["list-id"].isascii():
        raise Invalid("List-Id must be in ASCII, such as Issues <issues.example.org>")
    return headers


EmailHeaders = Annotated[
    dict[
        Annotated[str, AfterValidator(_header_name)],
        Annotated[str, StringConstraints(max_length=900), ONE_LINE, STORABLE],
    ],
    Field(max_length=MAX_HEADERS, examples=[{"X-Issue": "42"}]),
    AfterValidator(_headers),
]


def _from_base64(text: Any) -> bytes:
    if not isinstance(text, str):
        raise Invalid("it must be the file in base64")
    try:
        # The `base64` command breaks its lines.
        return b64decode(text.replace("\n", "").replace("\r", ""), validate=True)
    except ValueError:
        raise Invalid("it is not base64") from None


def _file_name(name: str) -> str:
    if _UNFIT_FOR_NAME.search(name) or not name.strip(". "):
        raise Invalid("it must be a file's name alone, with no folder or control character")
    return name


def _media_type(text: str) -> str:
    if not _MEDIA_TYPE.fullmatch(text):
        raise Invalid("it must be a media type such as application/pdf")
    return text


class NewAttachment(Body):
    filename: Annotated[str, StringConstraints(max_length=200), AfterValidator(_file_name)] = Field(
        examples=["invoice.pdf"]
    )
    content_type: (
        Annotated[str, StringConstraints(max_length=200), AfterValidator(_media_type)] | None
    ) = Field(None, description="By default, what the name's ending stands for.")
    content: Annotated[
        bytes,
        BeforeValidator(_from_base64),
        WithJsonSchema({"type": "string", "contentEncoding": "base64", "examples": ["JVBERi0="]}),
    ] = Field(min_length=1, description="In base64.")

    @model_validator(mode="after")
    def _has_a_type(self) -> Self:
        guessed, packing = mimetypes.guess_type(self.filename)
        self.content_type = self.content_type or (None if packing else guessed) or _ANY_FILE
        return self


_ANY_FILE = "application/octet-stream"


def _few_enough_bytes(files: list[NewAttachment]) -> list[NewAttachment]:
    if sum(len(file.content) for file in files) > MAX_ATTACHED_BYTES:
        raise Invalid(f"the files are larger than {MAX_ATTACHED_BYTES >> 20} MiB in all")
    return files


NewAttachments = Annotated[
    list[NewAttachment],
    Field(max_length=MAX_FILES, fail_fast=True),
    AfterValidator(_few_enough_bytes),
]
