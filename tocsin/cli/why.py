"""`tocsin why`: each decision about a user, in plain words."""

from typing import Annotated, Any
from uuid import UUID

import typer

from tocsin.cli.client import Api, connect, segment
from tocsin.cli.output import PANEL, AsJson, fail, local_time, note, say, show_json, show_table

commands = typer.Typer()

MAX_DECISIONS = 10_000


@commands.command(rich_help_panel=PANEL)
def why(
    first: Annotated[
        str | None,
        typer.Argument(metavar="USER", help="An id, or the address of a user or a guest."),
    ] = None,
    second: Annotated[
        str | None, typer.Argument(metavar="[NOTIFICATION]", help="Else their latest events.")
    ] = None,
    user: Annotated[str | None, typer.Option(help="The user, if not an argument.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=50, help="How many events.")] = 5,
    as_json: AsJson = False,
) -> None:
    """Say why a user did or did not get a message."""
    names = [name for name in (user, first, second) if name is not None]
    if len(names) not in (1, 2):
        fail("name one user, and at most one notification: tocsin why USER [NOTIFICATION]")
    with connect() as api:
        if len(names) == 1:
            page = _latest(api, names[0], limit)
            stories = page["items"]
        else:
            names = names if user is not None else _user_first(api, names)
            page, story = _story(api, *names)
            stories = [story]
        if not stories and not as_json:
            return _explain_silence(api, names[0])
        if as_json:
            return show_json(page)
        labels = {one["name"]: one["label"] for one in api.call("GET", "/v1/channels")["items"]}
    for story in stories:
        _tell(story, labels, names[0])
    if page["next"]:
        note("There are earlier events: raise --limit, or name one.")
    return None


def _latest(api: Api, name: str, limit: int) -> dict[str, Any]:
    """An id may look like an address, so an address stands for that id too."""
    # A guest has one event, and the newest come first.
    guests = api.with_address("/v1/guests", name)[: limit + 1]
    others = [one["id"] for one in (*api.with_address("/v1/users", name), *guests)]
    pages: list[dict[str, Any]] = [
        api.call("GET", f"/v1/users/{segment(id_)}/timeline", params={"limit": limit})
        for id_ in dict.fromkeys([name, *others])
    ]
    if len(pages) == 1:
        return pages[0]
    stories = [story for page in pages for story in page["items"]]
    # Events' ids are in the order of time.
    stories.sort(key=lambda story: story["notification_id"], reverse=True)
    more = len(stories) > limit or any(page["next"] for page in pages)
    return {
        "items": stories[:limit],
        "next": stories[limit - 1]["notification_id"] if more else None,
    }


def _recipient(api: Api, name: str, notification_id: str) -> str:
    """The id that an address had in this event."""
    for guest in api.with_address("/v1/guests", name):
        if guest["notification_id"] == notification_id:
            return str(guest["id"])
    ids = [user["id"] for user in api.with_address("/v1/users", name)]
    if not ids or api.has(f"/v1/users/{segment(name)}"):
        return name
    if len(ids) > 1:
        fail(f"several users have that address, so name one: {', '.join(ids)}")
    return str(ids[0])


def _is_uuid(text: str) -> bool:
    try:
        UUID(text)
    except ValueError:
        return False
    return True


def _user_first(api: Api, names: list[str]) -> list[str]:
    first, second = names
    # Users' ids may be UUIDs too, so then only the server can tell.
    swapped = _is_uuid(first) and (not _is_uuid(second) or api.has(f"/v1/notifications/{first}"))
    return [second, first] if swapped else names


def _story(api: Api, user: str, notification: str) -> tuple[dict[str, Any], dict[str, Any]]:
    if not _is_uuid(notification):
        fail(f"{notification!r} is not a notification's id: `tocsin why USER` lists those")
    path = f"/v1/notifications/{UUID(notification)}"
    event = api.call("GET", path)
    page = api.page(f"{path}/timeline", MAX_DECISIONS, user=_recipient(api, user, event["id"]))
    return page, event | {"notification_id": event["id"], "decisions": page["items"]}


def _explain_silence(api: Api, user: str) -> None:
    is_address = any(api.with_address(path, user) for path in ("/v1/users", "/v1/guests"))
    if is_address or api.has(f"/v1/users/{segment(user)}"):
        say(f"No event has gone out to {user} yet.")
        note("For one that is scheduled or only just posted, give its id: tocsin why USER ID")
    elif _is_uuid(user) and api.has(f"/v1/notifications/{user}"):
        fail(f"that is a notification, so name a user too: tocsin why USER {user}")
    else:
        fail(f"there is no user {user!r}, and no event has gone out to that id")


def _tell(story: dict[str, Any], labels: dict[str, str], asked_for: str) -> None:
    posted = local_time(story["created_at"])
    # Export and erasure take the id, which someone who gave an address does not know.
    to = "".join(
        {f", to {d['user']}" for d in story["decisions"] if d["user"] not in (None, asked_for)}
    )
    within = f" in {story['tenant']}" if story["tenant"] else ""
    say(f"{story['type']} {story['notification_id']}{within}, posted {posted}{to}", bold=True)
    if story["decisions"]:
        rows = ((f"  {local_time(d['at'])}", _words(d, labels)) for d in story["decisions"])
        show_table(("", ""), rows)
    else:
        say("  Nothing is decided yet. If that lasts, check that a worker and Temporal are up.")
    say()


def _words(decision: dict[str, Any], labels: dict[str, str]) -> str:
    channel = labels.get(decision["channel"], decision["channel"])
    words = " ".join(filter(None, (channel, decision["event"].replace("_", " "))))
    if decision["explanation"]:
        words += f": {decision['explanation']}"
    if decision["detail"]:
        words += f" ({decision['detail']})"
    return words[0].upper() + words[1:]
