"""What commands print. Users' text is never read as markup or as a terminal's escapes."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Annotated, Any, NoReturn

import typer

PANEL = "Daily work"
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]
Sheet = Annotated[str | None, typer.Option(help="A workbook's sheet, where several would do.")]

# Controls, and the marks that reverse the direction of the text after them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNWRAPPED = 10_000


def printable(value: object) -> str:
    text = "" if value is None else str(value)
    text = _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)
    return text.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)


def say(text: str = "", *, bold: bool = False) -> None:
    typer.secho(printable(text), bold=bold or None)


def note(text: str) -> None:
    """On stderr, so that it stays out of what a script reads."""
    typer.echo(printable(text), err=True)


def fail(cause: str) -> NoReturn:
    note(f"tocsin: {cause}")
    raise typer.Exit(1)


def show_json(value: Any) -> None:
    typer.echo(json.dumps(value, indent=2))


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    # An id or a key is there to be copied, so it stays in one piece.
    columns = (Column(h, overflow="fold", no_wrap=h in ("Id", "Key")) for h in headings)
    table = Table(*columns, box=None, pad_edge=False, show_header=any(headings))
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else _UNWRAPPED).print(table)


def show_page(
    page: dict[str, Any], headings: Sequence[str], rows: Iterable[Sequence[object]], empty: str
) -> None:
    if not page["items"]:
        say(empty)
        return
    show_table(headings, rows)
    if page["next"]:
        note("There are more: raise --limit to see them.")


def show_import(answer: dict[str, Any], summary: str) -> None:
    for error in answer["errors"]:
        field = f", {error['field']}" if error["field"] else ""
        note(f"line {error['line']}{field}: {error['detail']}")
    if unlisted := answer["failed"] - len(answer["errors"]):
        note(f"... and {unlisted:,} more")
    say(summary)
    for sentence in answer["notes"]:
        say(sentence)
    if answer["ignored_columns"]:
        say(f"Ignored columns: {', '.join(answer['ignored_columns'])}")
    for column in answer.get("columns", ()):
        if column["note"]:
            say(f"  {column['heading']}: {column['note']}")
    if answer["failed"]:
        ending = "would fail" if answer.get("dry_run") else "failed"
        say(f"{counted(answer['failed'], 'row')} {ending}.", bold=True)


def local_time(moment: str | None) -> str:
    if moment is None:
        return ""
    return datetime.fromisoformat(moment).astimezone().strftime("%Y-%m-%d %H:%M:%S %Z")


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
