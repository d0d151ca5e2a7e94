"""`tocsin dev`: the whole of Tocsin on this machine."""

import signal
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from tocsin.local.errors import StackError
from tocsin.local.folder import DEFAULT_FOLDER, StackInfo, remember_stack
from tocsin.local.ports import DEFAULT_API_PORT

commands = typer.Typer()


@commands.command(rich_help_panel="Development")
def dev(
    data_dir: Annotated[
        Path, typer.Option(envvar="TOCSIN_DATA_DIR", help="Where everything is kept.")
    ] = DEFAULT_FOLDER,
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The API's port. 0 picks free ports for all.")
    ] = DEFAULT_API_PORT,
    stand_ins: Annotated[
        bool, typer.Option("--stand-ins", help="Have the mailbox catch Slack and SMS messages too.")
    ] = False,
) -> None:
    """Run PostgreSQL, Temporal, the worker, the API and a mailbox, all on loopback."""
    from tocsin.local.stack import LocalStack

    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop_signal, signal.default_int_handler)
    stack = LocalStack(data_dir, port, stand_ins=stand_ins)
    typer.echo(f"Starting the local stack in {stack.folder}")
    try:
        with stack:
            remember_stack(stack.folder)
            _show_links(stack.info, stack.folder)
            if stand_ins:
                _show_ways(stack.info, stack.environment)
            stack.supervise(lambda message: typer.echo(message, err=True))
    except StackError as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None
    except KeyboardInterrupt:
        typer.echo("\nStopped. Its data is kept for the next start.")


def _show_links(info: StackInfo, folder: Path) -> None:
    links = {
        "Console": info["console_url"],
        "API": info["api_url"],
        "API docs": f"{info['api_url']}/docs",
        "Mailbox": info["mailbox_url"] or "none: email really goes to TOCSIN_EMAIL_URL",
        "Temporal UI": info["temporal_ui_url"],
        "API key": f"api_key in {folder / 'dev.json'}",
        "Logs": f"api.log and worker.log in {folder}",
    }
    typer.secho("\nTocsin is running. Ctrl-C stops it.\n", bold=True)
    for name, link in links.items():
        typer.echo(f"  {name:<13}{link}")


def _show_ways(info: StackInfo, environment: Mapping[str, str]) -> None:
    typer.echo()
    for name in ("Email", "Slack", "SMS"):
        setting = f"TOCSIN_{name.upper()}_URL"
        url = environment[setting]
        is_caught = url == info["smtp_url"] or f"api_url={info['mailbox_url']}/" in url
        way = "goes to the mailbox" if is_caught else f"really goes to {setting}"
        typer.echo(f"  {name:<13}{way}")
