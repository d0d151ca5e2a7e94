"""The parts that a deployment runs."""

from typing import Annotated

import typer

commands = typer.Typer()
PANEL = "Production"


@commands.command(rich_help_panel=PANEL)
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
) -> None:
    """Run the API. Any number can run at once."""
    from tocsin.processes import run_api

    run_api(host, port)


@commands.command(rich_help_panel=PANEL)
def worker() -> None:
    """Run a worker. Any number can run at once."""
    from tocsin.processes import run_worker

    run_worker()


@commands.command(rich_help_panel=PANEL)
def migrate() -> None:
    """Bring the database up to this release's schema."""
    from models import schema
    from tocsin.processes import load_settings

    url = load_settings().database_url.get_secret_value()
    schema.migrate(url)
    typer.echo(f"The schema is at version {schema.stored_version(url)}.")
