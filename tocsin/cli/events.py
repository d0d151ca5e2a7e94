"""`tocsin send` and `tocsin withdraw`."""

import os
import re
from base64 import b64encode
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Annotated, Any
from uuid import UUID

import typer

from tocsin.cli.client import connect
from tocsin.cli.documents import parse, read_text
from tocsin.cli.dry_run import show_dry_run
from tocsin.cli.output import PANEL, AsJson, fail, local_time, note, say, show_json

commands = typer.Typer()

NotificationId = Annotated[UUID, typer.Argument(metavar="ID", help="As `send` printed it.")]

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}


@commands.command(rich_help_panel=PANEL)
def send(
    type_key: Annotated[str, typer.Argument(metavar="TYPE")],
    to: Annotated[
        list[str] | None, typer.Option(help="User ids, parted by commas. It can be repeated.")
    ] = None,
    to_email: Annotated[
        list[str] | None,
        typer.Option(help="Addresses of people who are not users, for a transactional type."),
    ] = None,
    topic: Annotated[
        list[str] | None, typer.Option(help="Everyone who watches this. It can be repeated.")
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(help="User ids to leave out, parted by commas.")
    ] = None,
    data: Annotated[
        list[str] | None,
        typer.Option(help="NAME=TEXT, a JSON object, or @FILE with one. It can be repeated."),
    ] = None,
    tenant: Annotated[str | None, typer.Option(help="The tenant that it belongs to.")] = None,
    url: Annotated[str | None, typer.Option(help="Where the message links to.")] = None,
    actor: Annotated[str | None, typer.Option(help="Who caused it, and so is left out.")] = None,
    group: Annotated[str | None, typer.Option(help="Events with one key fold together.")] = None,
    send_at: Annotated[
        str | None, typer.Option(help="Such as 2030-05-17T09:00. Local, unless it has an offset.")
    ] = None,
    deadline: Annotated[str | None, typer.Option(help="When reminders to answer stop.")] = None,
    expires: Annotated[
        str | None,
        typer.Option(help="When what is unsent is skipped: a time, or a wait such as 30m or 2d."),
    ] = None,
    reply_to: Annotated[str | None, typer.Option(help="Where replies to its emails go.")] = None,
    header: Annotated[
        list[str] | None, typer.Option(help="Such as 'X-Issue: 7'. It can be repeated.")
    ] = None,
    attach: Annotated[
        list[Path] | None, typer.Option(help="A file for its emails. It can be repeated.")
    ] = None,
    idempotency_key: Annotated[
        str | None, typer.Option(help="Sending again with the same key sends nothing new.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Send nothing: say who would get it, at what cost.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Post one event, and print its id."""
    if not (to or to_email or topic):
        fail("say who gets it with --to, --topic or both, or with --to-email")
    guests = [{"email": address} for address in _listed(to_email, "--to-email names no address")]
    starts = _instant(send_at, "--send-at")
    event: dict[str, Any] = {
        "type": type_key,
        "to": [*_listed(to, "--to names no user"), *guests] or None,
        "topic": topic[0] if topic else None,
        "data": {name: value for part in data or [] for name, value in _data(part).items()},
        "url": url,
        "actor": actor,
        "group": group,
        "send_at": starts,
        "deadline": _instant(deadline, "--deadline"),
    }
    extras = {
        "tenant": tenant,
        "topics": topic[1:] or None if topic else None,
        "exclude": _listed(exclude, "--exclude names no user") or None,
        "expires_at": _expiry(expires, starts, repeatable=idempotency_key is not None),
        "reply_to": reply_to,
        "headers": _headers(header) if header else None,
        "attachments": _attachments(attach) if attach else None,
    }
    event |= {name: value for name, value in extras.items() if value is not None}
    place_of = partial(_place_of, event["to"], attach or [])
    headers = {}
    if idempotency_key is not None:
        if not (idempotency_key.strip() and idempotency_key.isprintable()):
            fail("--idempotency-key must be one line of text")
        headers["Idempotency-Key"] = os.fsencode(idempotency_key.strip())
    path = "/v1/notifications/dry-run" if dry_run else "/v1/notifications"
    with connect() as api:
        accepted = api.call("POST", path, json=event, headers=headers, place_of=place_of)
    for warning in accepted["warnings"]:
        note(f"{warning[0].upper()}{warning[1:]}.")
    if as_json:
        return show_json(accepted)
    if dry_run:
        return show_dry_run(accepted)
    when = f" for {local_time(starts)}" if send_at else ""
    note(f"Accepted{when}. Follow it with `tocsin why USER`, or at {accepted['workflow_url']}")
    return say(accepted["id"])


@commands.command(rich_help_panel=PANEL)
def withdraw(notification: NotificationId, as_json: AsJson = False) -> None:
    """Remove an event's inbox items, and stop whatever is still unsent."""
    with connect() as api:
        api.call("DELETE", f"/v1/notifications/{notification}")
    if as_json:
        return show_json({"id": str(notification), "withdrawn": True})
    return say(f"Withdrew {notification}. What has been sent cannot be called back.")


def _listed(lists: list[str] | None, if_empty: str) -> list[str]:
    if not lists:
        return []
    ids = (id_.strip() for text in lists for id_ in re.split(r"(?<!\\),|\n", text))
    return [id_.replace("\\,", ",") for id_ in ids if id_] or fail(if_empty)


def _place_of(to: list[Any], files: list[Path], field: str) -> str:
    """Nobody at a terminal has numbered their files or recipients."""
    match field.split("."):
        case ["attachments", number, *_]:
            return f"--attach {files[int(number)]}"
        case ["to", number, name] if isinstance(guest := to[int(number)], dict):
            return f"--to-email {guest['email']}" + " has no user id" * (name == "id")
    return field


def _headers(lines: list[str]) -> dict[str, str]:
    headers = {}
    for line in lines:
        name, colon, value = map(str.strip, line.partition(":"))
        if not colon:
            fail("--header takes a name, a colon and a value, such as 'X-Issue: 7'")
        if name in headers:
            fail(f"the header {name} is given twice")
        headers[name] = value
    return headers


def _attachments(files: list[Path]) -> list[dict[str, str]]:
    from rules.mail import MAX_ATTACHED_BYTES

    attachments, room = [], MAX_ATTACHED_BYTES
    for file in files:
        try:
            with file.expanduser().open("rb") as opened:
                content = opened.read(room + 1)
        except OSError as error:
            fail(f"cannot read {file}: {error.strerror}")
        if not content:
            fail(f"{file} is empty")
        if (room := room - len(content)) < 0:
            fail(f"with {file}, the files are larger than {MAX_ATTACHED_BYTES >> 20} MiB in all")
        attachments.append({"filename": file.name, "content": b64encode(content).decode()})
    return attachments


def _expiry(text: str | None, starts: str | None, *, repeatable: bool) -> str | None:
    if not (wait := re.fullmatch(r"(\d{1,6}) ?([smhd])", (text or "").strip())):
        return _instant(text, "--expires", "a wait such as 30m, 12h or 2d, or ")
    if repeatable and not starts:
        fail("with --idempotency-key, give --expires a time: a wait would differ on each repeat")
    start = datetime.fromisoformat(starts) if starts else datetime.now(UTC)
    try:
        return (start + timedelta(**{_UNITS[wait[2]]: int(wait[1])})).isoformat()
    except OverflowError:
        fail("--expires is too far ahead")


def _data(part: str) -> dict[str, Any]:
    if pair := re.fullmatch(r"([\w-]+)=(.*)", part, re.DOTALL):
        return {pair[1]: pair[2]}
    if part.startswith("@"):
        values = parse(read_text(part[1:]), "json", part[1:])
    else:
        values = parse(part, "json", "--data") if part.lstrip().startswith("{") else None
    if not isinstance(values, dict):
        fail("--data takes NAME=TEXT, a JSON object, or @FILE with a JSON object")
    return values


def _instant(text: str | None, option: str, other_form: str = "") -> str | None:
    if text is None:
        return None
    try:
        # A bare date could mean the day's start or its end.
        if ":" not in text:
            raise ValueError
        return datetime.fromisoformat(text.strip()).astimezone(UTC).isoformat()
    except (ValueError, OverflowError):
        examples = "2030-05-17T09:00 or 2030-05-17T09:00+02:00"
        fail(f"{option} takes {other_form}a date with a time, such as {examples}")
