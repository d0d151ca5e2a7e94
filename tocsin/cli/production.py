"""The parts that a deployment runs, and the commands that look after it."""

import asyncio
from dataclasses import asdict
from typing import Annotated

import typer

from tocsin.cli.output import AsJson, counted, fail, note, say, show_json

commands = typer.Typer()
PANEL = "Production"
MIGRATE_WAIT_SECONDS = 60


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
    """Bring the database up to this release's schema. It needs only TOCSIN_DATABASE_URL."""
    from sqlalchemy.exc import DBAPIError

    from config.settings import DatabaseSettings
    from models import schema
    from tocsin.checks.database import check_schema, describe, wait_for_version
    from tocsin.checks.settings import read_settings

    settings = read_settings(DatabaseSettings)
    version = wait_for_version(
        settings, lambda cause: note(f"Waiting for PostgreSQL: {cause}"), MIGRATE_WAIT_SECONDS
    )
    if version and version not in schema.known_versions():
        fail(str(check_schema(version)))
    try:
        schema.migrate(settings.database_url.get_secret_value())
    except DBAPIError as error:
        fail(
            f"nothing was changed: {describe(error, settings)}."
            " Tocsin needs a database of its own, in which its user may create tables."
        )
    say(f"The schema is at version {schema.known_versions()[0]}.")


@commands.command(rich_help_panel=PANEL)
def doctor(as_json: AsJson = False) -> None:
    """Check the settings and all that Tocsin depends on. Exits 1 if a check fails."""
    import logging

    from tocsin.checks.doctor import examine

    # The findings say it all, and libraries' own lines are not redacted here.
    logging.disable()
    findings = asyncio.run(examine())
    healthy = all(finding.status != "failed" for finding in findings)
    if as_json:
        show_json({"ok": healthy, "checks": [asdict(finding) for finding in findings]})
    else:
        for finding in findings:
            bad = finding.status == "failed"
            say(f"{finding.status:8}{finding.name}: {finding.detail}", bold=bad)
            if finding.remedy:
                say(f"{'':8}{finding.remedy}")
    raise typer.Exit(0 if healthy else 1)


@commands.command(rich_help_panel=PANEL)
def reconcile(as_json: AsJson = False) -> None:
    """Rebuild every waiting workflow from PostgreSQL, after Temporal has lost its data.

    It is harmless when nothing was lost.
    """
    import structlog

    from tocsin import reconcile
    from tocsin.checks.settings import find_installation

    # Its log goes to stderr, beside the result.
    structlog.configure(logger_factory=structlog.stdlib.LoggerFactory())
    woken = asyncio.run(reconcile.reconcile(*find_installation()))
    if as_json:
        show_json({"workflows": woken})
        return
    for workflow, count in woken.items():
        say(f"{count:>10,} {workflow}")
    found = f"Woke {counted(woken.total(), 'workflow')}, which the workers now take up."
    say(found if woken else "Nothing is waiting.")
