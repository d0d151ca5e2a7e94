"""`tocsin types apply` and `tocsin types delete`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from tocsin.cli.client import connect, segment
from tocsin.cli.content_files import Content
from tocsin.cli.output import AsJson, counted, note, say, show_json

commands = typer.Typer(help="Apply types, layouts and the brand from files.", no_args_is_help=True)


@commands.command()
def apply(
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH...",
            help="A file of types in JSON, YAML or TOML (- is stdin), or a folder with any of"
            " brand.yaml, layouts/, types.yaml and types/.",
        ),
    ],
    as_json: AsJson = False,
) -> None:
    """Create or replace what the files hold: all of it, or none."""
    content, has_folder = Content(), False
    for name in paths:
        # An empty name, as from an unset variable, would be the current folder.
        if name not in ("", "-") and (folder := Path(name).expanduser()).is_dir():
            content.read_folder(folder)
            has_folder = True
        else:
            content.read_types(name)
    with connect() as api:
        saved = api.call("PUT", "/v1/content", json=content.body, place_of=content.place_of)
    if as_json:
        # For files alone it is a page of types, which can be applied again.
        return show_json(saved if has_folder else {"items": saved["types"], "next": None})
    for line in _lines(saved["changes"]):
        (say if has_folder else note)(line)
    if not has_folder:
        keys = saved["changes"]["types"]
        say(f"Applied {counted(len(keys), 'type')}: {', '.join(keys)}")
    return None


@commands.command()
def delete(key: Annotated[str, typer.Argument(metavar="TYPE")], as_json: AsJson = False) -> None:
    """Delete a type that nothing waits on. Its old events and inbox items stay."""
    with connect() as api:
        api.call("DELETE", f"/v1/types/{segment(key)}")
    return show_json({"key": key, "deleted": True}) if as_json else say(f"Deleted the type {key}.")


def _lines(changes: dict[str, Any]) -> Iterator[str]:
    if changes["brand"]:
        yield f"{changes['brand']:<10} brand"
    for kind in ("layout", "type"):
        for key, change in changes[f"{kind}s"].items():
            yield f"{change:<10} {kind} {key}"
