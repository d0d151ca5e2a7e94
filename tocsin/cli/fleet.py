"""`tocsin fleet sync`."""

import typer

from tocsin.cli.client import connect
from tocsin.cli.output import AsJson, counted, say, show_json

commands = typer.Typer(help="Work with a Fleet server.", no_args_is_help=True)


@commands.command()
def sync(as_json: AsJson = False) -> None:
    """Read Fleet's hosts and their people now, rather than within two minutes."""
    with connect() as api:
        synced = api.call("POST", "/v1/fleet/sync")
    if as_json:
        return show_json(synced)
    hosts, users = counted(synced["hosts"], "host"), counted(synced["users_created"], "user")
    say(f"{hosts} from Fleet: {synced['added']:,} added, {synced['removed']:,} removed.")
    return say(f"Created {users}. Hosts with no owner: {synced['without_owner']:,}.")
