"""`tocsin keys`: through the API, or through the database when there is no key yet."""

import os
from enum import StrEnum
from typing import Annotated, Any
from uuid import UUID

import typer

from tocsin.cli.client import connect
from tocsin.cli.output import AsJson, counted, fail, local_time, note, say, show_json, show_page

commands = typer.Typer(
    help="API keys. With TOCSIN_DATABASE_URL and no TOCSIN_API_KEY, these use the database.",
    no_args_is_help=True,
)


class ScopeName(StrEnum):
    SEND = "send"
    READ = "read"
    ADMIN = "admin"


def _database_url() -> str | None:
    return None if os.environ.get("TOCSIN_API_KEY") else os.environ.get("TOCSIN_DATABASE_URL")


@commands.command()
def create(
    name: Annotated[str, typer.Argument(help="What the key is for.")],
    scope: Annotated[
        list[ScopeName] | None,
        typer.Option(help="Repeat it for several. admin allows all.", show_default="send, read"),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Make a key and print it, this once."""
    new = {"name": name, "scopes": scope or [ScopeName.SEND, ScopeName.READ]}
    if url := _database_url():
        from tocsin.cli import stored_keys

        key = stored_keys.create(url, new)
    else:
        with connect() as api:
            key = api.call("POST", "/v1/keys", json=new)
    if as_json:
        return show_json(key)
    note(f"Made the key {key['name']} ({', '.join(key['scopes'])}). It is shown only this once:")
    return say(key["key"])


@commands.command("list")
def list_keys(as_json: AsJson = False) -> None:
    """List the keys, with the first characters of each."""
    page: dict[str, Any]
    if url := _database_url():
        from tocsin.cli import stored_keys

        page = stored_keys.list_all(url)
    else:
        with connect() as api:
            page = api.call("GET", "/v1/keys")
    if as_json:
        return show_json(page)
    rows = (
        (k["id"], k["name"], k["prefix"], ", ".join(k["scopes"]), local_time(k["revoked_at"]))
        for k in page["items"]
    )
    return show_page(
        page, ("Id", "Name", "Starts", "Scopes", "Revoked"), rows, "There are no keys."
    )


@commands.command()
def revoke(
    key_id: Annotated[UUID, typer.Argument(metavar="ID", help="As `keys list` shows it.")],
    as_json: AsJson = False,
) -> None:
    """Stop a key from working, at once."""
    if url := _database_url():
        from tocsin.cli import stored_keys

        stored_keys.revoke(url, key_id)
    else:
        with connect() as api:
            api.call("DELETE", f"/v1/keys/{key_id}")
    if as_json:
        return show_json({"id": str(key_id), "revoked": True})
    return say(f"Revoked {key_id}.")


@commands.command()
def replace(
    channel: Annotated[str, typer.Argument(help="Such as push.")],
    yes: Annotated[bool, typer.Option("--yes", help="It cannot be undone.")] = False,
    as_json: AsJson = False,
) -> None:
    """Replace a channel's own key, if it is lost or has leaked. Everyone must subscribe again."""
    from tocsin.cli import stored_keys

    if not (url := os.environ.get("TOCSIN_DATABASE_URL")):
        fail("this works on the database itself: set TOCSIN_DATABASE_URL")
    if not yes:
        fail(
            "this removes everyone's subscriptions, which work only with the old key."
            " Stop the API and the workers, since they hold that key, and add --yes to go ahead"
        )
    removed = stored_keys.replace(url, channel)
    if as_json:
        return show_json({"channel": channel, "subscriptions_removed": removed})
    return say(
        f"Removed the key and {counted(removed, 'subscription')}."
        " Start the API and the workers, which make a new key."
    )
