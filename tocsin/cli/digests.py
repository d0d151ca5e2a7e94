"""`tocsin digests`."""

from typing import Annotated

import typer

from tocsin.cli.client import connect, segment
from tocsin.cli.output import AsJson, counted, fail, local_time, say, show_json, show_page

commands = typer.Typer(help="Digests that wait for 08:00.", no_args_is_help=True)


@commands.command("list")
def list_digests(
    user: Annotated[str | None, typer.Argument(help="Else everyone's.")] = None,
    overdue: Annotated[bool, typer.Option("--overdue", help="Only those that are late.")] = False,
    limit: Annotated[int, typer.Option(min=1)] = 50,
    as_json: AsJson = False,
) -> None:
    """List waiting digests, soonest first."""
    if user is not None and overdue:
        fail("--overdue lists everyone's late digests, so leave out the user")
    with connect() as api:
        if user is None:
            page = api.page("/v1/digests", limit, overdue=overdue)
        else:
            page = api.call("GET", f"/v1/users/{segment(user)}/digests")
    if as_json:
        return show_json(page)
    columns = {"Key": "key", "User": "user", "Tenant": "tenant", "Events": "count"}
    if not any(digest["tenant"] for digest in page["items"]):
        del columns["Tenant"]
    rows = (
        (*(d[key] or "" for key in columns.values()), local_time(d["due_at"]))
        for d in page["items"]
    )
    empty = f"No digest is {'overdue' if overdue else 'waiting'}."
    return show_page(page, (*columns, "Due"), rows, empty)


@commands.command()
def send(
    user: str,
    key: Annotated[str | None, typer.Argument(help="Else all that wait for the user.")] = None,
    as_json: AsJson = False,
) -> None:
    """Send a user's waiting digests now."""
    path = f"/v1/users/{segment(user)}/digests"
    with connect() as api:
        keys = [d["key"] for d in api.call("GET", path)["items"]] if key is None else [key]
        if not keys:
            fail(f"no digest is waiting for {user}")
        for each in keys:
            api.call("POST", f"{path}/{segment(each)}/send")
    if as_json:
        return show_json({"keys": keys})
    return say(f"Sending {counted(len(keys), 'digest')} now: {', '.join(keys)}")
