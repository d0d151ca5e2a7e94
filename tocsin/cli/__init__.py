"""The command line. Each command imports the server only when it runs, to start quickly."""

import sys

import typer

from rules.errors import Refusal
from tocsin.cli import (
    coverage,
    deliveries,
    dev,
    digests,
    events,
    fleet,
    hosts,
    keys,
    production,
    tenants,
    types,
    users,
    why,
)
from tocsin.cli.output import PANEL

app = typer.Typer(
    help="Tocsin: inbox, email, digests and laptop toasts.",
    no_args_is_help=True,
    add_completion=False,
    # A pretty traceback would print local variables, keys among them.
    pretty_exceptions_enable=False,
)
app.add_typer(dev.commands)
app.add_typer(events.commands)
app.add_typer(why.commands)
app.add_typer(coverage.commands)
app.add_typer(users.commands, name="users", rich_help_panel=PANEL)
app.add_typer(tenants.commands, name="tenants", rich_help_panel=PANEL)
app.add_typer(hosts.commands, name="hosts", rich_help_panel=PANEL)
app.add_typer(fleet.commands, name="fleet", rich_help_panel=PANEL)
app.add_typer(types.commands, name="types", rich_help_panel=PANEL)
app.add_typer(digests.commands, name="digests", rich_help_panel=PANEL)
app.add_typer(deliveries.commands, name="deliveries", rich_help_panel=PANEL)
app.add_typer(keys.commands, name="keys", rich_help_panel=PANEL)
app.add_typer(production.commands)


def main() -> None:
    try:
        app()
    except Refusal as error:
        sys.exit(f"tocsin: {error.detail}")
