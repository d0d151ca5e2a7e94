"""`tocsin deliveries`."""

from typing import Annotated, Any
from uuid import UUID

import typer

from tocsin.cli.client import connect
from tocsin.cli.output import AsJson, counted, fail, local_time, say, show_json, show_page

commands = typer.Typer(help="Messages, and what became of each.", no_args_is_help=True)

User = Annotated[str | None, typer.Option(help="Only this user's.")]
Notification = Annotated[UUID | None, typer.Option(help="Only this event's.")]


@commands.command("list")
def list_deliveries(
    user: User = None,
    notification: Notification = None,
    status: Annotated[str | None, typer.Option(help="Such as pending, sent or failed.")] = None,
    channel: Annotated[str | None, typer.Option(help="Only this channel's.")] = None,
    tenant: Annotated[str | None, typer.Option(help="Only this tenant's.")] = None,
    limit: Annotated[int, typer.Option(min=1)] = 50,
    as_json: AsJson = False,
) -> None:
    """List deliveries, newest first."""
    with connect() as api:
        page = api.page(
            "/v1/deliveries",
            limit,
            user=user,
            notification_id=notification,
            status=status,
            channel=channel,
            tenant=tenant,
        )
    if as_json:
        return show_json(page)
    columns = {"Id": "id", "User": "user", "Channel": "channel", "Status": "status"}
    if all(delivery["channel"] == "email" for delivery in page["items"]):
        del columns["Channel"]
    if any(delivery["tenant"] for delivery in page["items"]):
        columns["Tenant"] = "tenant"
    rows = (
        (*(d[key] or "" for key in columns.values()), d["attempts"], _outcome(d))
        for d in page["items"]
    )
    return show_page(page, (*columns, "Tries", "Detail"), rows, "None was found.")


def _outcome(delivery: dict[str, Any]) -> str:
    from rules.reasons import explain

    if delivery["sent_at"] and not delivery["bounced_at"]:
        return f"{delivery['mode']}, {local_time(delivery['sent_at'])}"
    due = delivery["next_attempt_at"] and f"next try {local_time(delivery['next_attempt_at'])}"
    reason = explain(delivery["reason"], delivery["channel"])
    return "; ".join(filter(None, (reason, delivery["error"], due)))


@commands.command()
def retry(
    delivery: Annotated[UUID | None, typer.Argument(metavar="[ID]", show_default=False)] = None,
    every: Annotated[bool, typer.Option("--all", help="Every failed delivery.")] = False,
    user: User = None,
    notification: Notification = None,
    as_json: AsJson = False,
) -> None:
    """Try one failed delivery again, or all of them, with the same key and content."""
    narrowed = user is not None or notification is not None
    if every == (delivery is not None) or (narrowed and not every):
        fail("give either one delivery's id, or --all, which --user and --notification can narrow")
    with connect() as api:
        if every:
            which = {"user": user, "notification_id": notification and str(notification)}
            answer = api.call("POST", "/v1/deliveries/retry", json=which)
        else:
            answer = api.call("POST", f"/v1/deliveries/{delivery}/retry")
    if as_json:
        return show_json(answer)
    return say(f"Retrying {counted(answer['retried'] if every else 1, 'delivery', 'deliveries')}.")
