"""`tocsin users import`, `export` and `erase`."""

import os
import sys
from collections.abc import Iterator
from enum import StrEnum
from typing import IO, Annotated, Any
from urllib.parse import quote

import typer

from tocsin.cli.client import Api, connect, segment
from tocsin.cli.output import (
    AsJson,
    Sheet,
    counted,
    fail,
    printable,
    say,
    show_import,
    show_json,
    show_table,
)

commands = typer.Typer(help="Import users, or export or erase one.", no_args_is_help=True)

CHUNK = 256 * 1024
# Only the wait for the answer has no limit.
PATIENT = (10, None, 60, 10)

UserId = Annotated[str, typer.Argument(help="The id of a user or a guest.")]


class Format(StrEnum):
    CSV = "csv"
    JSONL = "jsonl"


@commands.command("import")
def import_users(
    file: Annotated[
        typer.FileBinaryRead, typer.Argument(help="CSV, .xlsx or JSON Lines. - is stdin.")
    ],
    topic: Annotated[str | None, typer.Option(help="Subscribe the users to this topic.")] = None,
    id_column: Annotated[
        str | None,
        typer.Option(help="The heading of the ids.", show_default="id, else the email address"),
    ] = None,
    sheet: Sheet = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would change.")] = False,
    encoding: Annotated[str, typer.Option(help="Such as windows-1252 or utf-16.")] = "utf-8",
    file_format: Annotated[
        Format | None, typer.Option("--format", show_default="by the file's name, else csv")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Create and change users from a file. Exits 1 if any row failed."""
    named_json = getattr(file, "name", "").lower().endswith((".jsonl", ".ndjson", ".json"))
    is_json = file_format is Format.JSONL if file_format else named_json
    # The server knows a workbook by its first bytes.
    media_type = "application/jsonl" if is_json else "text/csv"
    charset = quote(os.fsencode(encoding), safe=" ")
    query = {"topic": topic, "id_column": id_column, "sheet": sheet, "dry_run": dry_run or None}
    answer = _upload(file, f"{media_type}; charset={charset}", query)
    if as_json:
        show_json(answer)
    else:
        _report(answer, topic)
    raise typer.Exit(1 if answer["failed"] else 0)


@commands.command()
def export(user: UserId) -> None:
    """Print all that is stored about one user, as JSON."""
    with connect() as api:
        stored = api.find(f"/v1/users/{segment(user)}/export", timeout=PATIENT)
        if stored is None:
            _point_to_ids(api, user)
            fail("nothing is stored about a user with this id")
    show_json(stored)


@commands.command()
def erase(
    user: UserId,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    as_json: AsJson = False,
) -> None:
    """Remove one user's id, name, addresses and data from every table. It cannot be undone."""
    if not yes:
        typer.confirm(f"Erase {printable(user)} for good?", abort=True, err=True)
    with connect() as api:
        answer = api.call("POST", f"/v1/users/{segment(user)}/erase", timeout=PATIENT)
        if not any(answer["rows"].values()):
            _point_to_ids(api, user)
    if as_json:
        show_json(answer)
    elif rows := sum(answer["rows"].values()):
        say(f"Erased {user}: {counted(rows, 'row')} removed or changed.")
    else:
        say(f"Nothing was stored about {user}.")


def _point_to_ids(api: Api, name: str) -> None:
    """Given an address, "nothing is stored" would be untrue if someone has it."""
    people = [one for path in ("/v1/users", "/v1/guests") for one in api.with_address(path, name)]
    if people:
        fail(f"that is an address, so give an id that has it: {', '.join(p['id'] for p in people)}")


def _upload(file: IO[bytes], content_type: str, query: dict[str, Any]) -> Any:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    headers, size = {"Content-Type": content_type}, None
    if file.seekable():
        start = file.tell()
        size = file.seek(0, os.SEEK_END) - file.seek(start)
        # With its length, a file that is too large is refused before it is read.
        headers["Content-Length"] = str(size)
    progress = Progress(
        TextColumn("{task.description}"),
        BarColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
    )

    def chunks() -> Iterator[bytes]:
        sending = progress.add_task("Sending", total=size)
        while chunk := file.read(CHUNK):
            yield chunk
            progress.advance(sending, len(chunk))
        progress.add_task("Checking" if query["dry_run"] else "Checking and saving", total=None)

    with connect() as api, progress:
        return api.call(
            "POST",
            "/v1/users/import",
            params=query,
            content=chunks(),
            headers=headers,
            timeout=PATIENT,
        )


def _report(answer: dict[str, Any], topic: str | None) -> None:
    into = f" into the topic {topic}" if topic else ""
    counts = f"{answer['created']:,} created, {answer['updated']:,} updated"
    if changes := answer["changes"]:
        counts = (
            f"{answer['created']:,} new, {changes['changed']:,} changed, "
            f"{changes['unchanged']:,} unchanged"
        )
    if answer["dry_run"]:
        _show_reading(answer)
    done = "Would import" if answer["dry_run"] else "Imported"
    show_import(answer, f"{done} {counted(answer['imported'], 'user')}{into}: {counts}.")


def _show_reading(answer: dict[str, Any]) -> None:
    read = [(column["heading"], column["field"] or "ignored") for column in answer["columns"]]
    show_table(["Column", "Read as"], read)
    say()
    if answer["changes"] and (first := answer["changes"]["first_changed"]):
        names = ("line", "id", "field", "before", "after")
        show_table([name.title() for name in names], ([row[n] for n in names] for row in first))
        say()
