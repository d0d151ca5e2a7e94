"""`tocsin coverage`: who has seen an event, and why the others have not."""

import sys
from typing import Annotated, Any

import typer

from tocsin.cli.client import Api, connect, segment
from tocsin.cli.events import NotificationId
from tocsin.cli.output import (
    PANEL,
    AsJson,
    fail,
    local_time,
    note,
    say,
    show_json,
    show_table,
)

commands = typer.Typer()

SHOWN = 50
_WORDS = {
    "acted": "acted",
    "seen": "saw it",
    "emailed": "only emailed",
    "sent": "only sent",
    "not_reached": "not reached",
}
_STILL_ROUTING = "The event is still going out, so some recipients are not counted yet."


@commands.command(rich_help_panel=PANEL)
def coverage(
    notification: NotificationId,
    status: Annotated[
        list[str] | None,
        typer.Option(help="acted, seen, emailed, sent or not_reached, parted by commas."),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, show_default=f"{SHOWN}; everyone with --json")
    ] = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Everyone, for a spreadsheet.")] = False,
    as_json: AsJson = False,
) -> None:
    """Say who acted, who saw it, who was only sent it, and who was not reached and why."""
    if as_csv and (as_json or limit):
        fail("--csv lists everyone, and goes with neither --json nor --limit")
    path = f"/v1/notifications/{notification}/coverage"
    status = [word.replace("-", "_") for word in status] if status else None
    with connect() as api:
        if as_csv:
            return _copy_csv(api, path, status)
        page = api.page(path, limit or (sys.maxsize if as_json else SHOWN), status=status)
    return show_json(page) if as_json else _report(page)


@commands.command(rich_help_panel=PANEL)
def resolve(
    notification: NotificationId, user: Annotated[str, typer.Argument(help="The user's id.")]
) -> None:
    """Say that a person is done, which stops their reminders, snooze and waiting toasts."""
    with connect() as api:
        api.call("POST", f"/v1/notifications/{notification}/users/{segment(user)}/resolve")
    say(f"{user} counts as having answered.")


def _copy_csv(api: Api, path: str, status: list[str] | None) -> None:
    with api.stream("GET", path, {"status": status, "format": "csv"}) as response:
        if sys.stdout.isatty():
            for line in response.iter_lines():
                say(line)
        else:
            sys.stdout.buffer.writelines(response.iter_bytes())
        if response.headers.get("Tocsin-Routing") == "true":
            note(_STILL_ROUTING)


def _report(page: dict[str, Any]) -> None:
    totals = {status: n for status, n in page["totals"].items() if n or status != "sent"}
    say(", ".join(f"{n:,} {_WORDS[status]}" for status, n in totals.items()), bold=True)
    if answers := page.get("answers"):
        snoozed = [f"{page['snoozed']:,} snoozed now"] if page["snoozed"] else []
        say("; ".join([", ".join(f"{answer}: {n:,}" for answer, n in answers.items()), *snoozed]))
    if page["withdrawn_at"]:
        say(f"Withdrawn {local_time(page['withdrawn_at'])}")
    elif page["deadline"]:
        say(f"Deadline {local_time(page['deadline'])}")
    if page["items"]:
        say()
        rows = ((p["user"], p["name"], _WORDS[p["status"]], _detail(p)) for p in page["items"])
        show_table(("User", "Name", "Status", "Detail"), rows)
    if page["next"]:
        note("There are more: narrow it with --status, or list everyone with --csv.")
    if page["routing"]:
        note(_STILL_ROUTING)


def _detail(person: dict[str, Any]) -> str:
    if person["status"] == "not_reached":
        reasons = person["reasons"]
        return "; ".join(f"{r['channel'] or 'all channels'}: {r['explanation']}" for r in reasons)
    when = local_time(person[f"{person['status']}_at"])
    if person.get("snoozed_until"):
        return f"{when} (snoozed until {local_time(person['snoozed_until'])})"
    return f"{when} ({person['action']})" if person["action"] else when
