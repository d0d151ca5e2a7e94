"""`tocsin tenants`."""

from typing import Annotated

import typer

from tocsin.cli.client import connect, segment
from tocsin.cli.output import AsJson, fail, say, show_json, show_page
from tocsin.cli.users import PATIENT

commands = typer.Typer(help="Your own customers, each with its brand.", no_args_is_help=True)

Id = Annotated[str, typer.Argument(metavar="ID", help="Your own id for the tenant.")]


@commands.command("list")
def list_tenants(limit: Annotated[int, typer.Option(min=1)] = 50, as_json: AsJson = False) -> None:
    """List tenants, in the order of their ids."""
    with connect() as api:
        page = api.page("/v1/tenants", limit)
    if as_json:
        return show_json(page)
    rows = (
        (one["id"], *(value or "" for value in (one["name"], one["brand"]["from"], one["layout"])))
        for one in page["items"]
    )
    return show_page(page, ("Id", "Name", "From", "Layout"), rows, "There are no tenants.")


@commands.command("set")
def set_tenant(
    id_: Id,
    name: Annotated[str | None, typer.Option(help="It heads its emails.")] = None,
    logo_url: Annotated[str | None, typer.Option(help="A PNG or JPEG.")] = None,
    color: Annotated[str | None, typer.Option(help="Such as '#0b7a5c'.")] = None,
    footer: Annotated[str | None, typer.Option(help="Plain text under each email.")] = None,
    sender: Annotated[str | None, typer.Option("--from", help="Its emails' sender.")] = None,
    reply_to: Annotated[str | None, typer.Option(help="Where replies go.")] = None,
    layout: Annotated[str | None, typer.Option(help="The key of a layout.")] = None,
    as_json: AsJson = False,
) -> None:
    """Create or change a tenant. An empty value returns a field to the installation's."""
    brand = {"logo_url": logo_url, "color": color, "footer": footer, "from": sender}
    body = {**_given(name=name, layout=layout), "brand": _given(**brand, reply_to=reply_to)}
    with connect() as api:
        saved = api.call("PUT", f"/v1/tenants/{segment(id_)}", json=body)
    return show_json(saved) if as_json else say(f"Saved the tenant {id_}.")


@commands.command()
def delete(
    id_: Id,
    yes: Annotated[bool, typer.Option("--yes", help="It cannot be undone.")] = False,
    as_json: AsJson = False,
) -> None:
    """Remove a tenant with its events, messages and settings."""
    if not yes:
        fail("this removes its events, messages and settings for good: add --yes to go ahead")
    with connect() as api:
        api.call("DELETE", f"/v1/tenants/{segment(id_)}", timeout=PATIENT)
    return show_json({"id": id_, "deleted": True}) if as_json else say(f"Deleted the tenant {id_}.")


def _given(**options: str | None) -> dict[str, str | None]:
    return {name: value or None for name, value in options.items() if value is not None}
