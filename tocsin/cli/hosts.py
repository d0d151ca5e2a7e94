"""`tocsin hosts owners`."""

import os
from typing import Annotated
from urllib.parse import quote

import typer

from tocsin.cli.client import connect
from tocsin.cli.output import AsJson, Sheet, counted, show_import, show_json

commands = typer.Typer(help="Give laptops their owners.", no_args_is_help=True)


@commands.command()
def owners(
    file: Annotated[
        typer.FileBinaryRead,
        typer.Argument(help="CSV or .xlsx with owners, and serials or host names. - is stdin."),
    ],
    encoding: Annotated[str, typer.Option(help="Such as windows-1252 or utf-16.")] = "utf-8",
    sheet: Sheet = None,
    as_json: AsJson = False,
) -> None:
    """Set hosts' owners, each a user's id or address, from a file. Exits 1 if any row failed."""
    headers = {"Content-Type": f"text/csv; charset={quote(os.fsencode(encoding), safe=' ')}"}
    with connect() as api:
        answer = api.call(
            "POST",
            "/v1/hosts/owners",
            params={"sheet": sheet},
            content=file.read(),
            headers=headers,
        )
    if as_json:
        show_json(answer)
    else:
        changed = counted(answer["changed"], "owner")
        show_import(answer, f"Matched {counted(answer['matched'], 'host')}: {changed} changed.")
    raise typer.Exit(1 if answer["failed"] else 0)
