"""`tocsin types apply`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tocsin.cli.client import connect
from tocsin.cli.documents import parse, read_text, without_repeats
from tocsin.cli.output import AsJson, counted, fail, say, show_json

commands = typer.Typer(help="Apply notification types from a file.", no_args_is_help=True)

_SYNTAXES = {".json": "json", ".toml": "toml"}


@commands.command()
def apply(
    file: Annotated[str, typer.Argument(help="JSON, YAML or TOML. - is stdin.")],
    as_json: AsJson = False,
) -> None:
    """Create or replace the types in a file: all of them, or none."""
    syntax = _SYNTAXES.get(Path(file).suffix.lower(), "yaml")
    types = _by_key(parse(read_text(file), syntax, file), file)
    with connect() as api:
        page = api.call("PUT", "/v1/types", json=types)
    if as_json:
        return show_json(page)
    keys = [saved["key"] for saved in page["items"]]
    return say(f"Applied {counted(len(keys), 'type')}: {', '.join(keys)}")


def _by_key(document: Any, file: str) -> dict[str, Any]:
    if isinstance(document, dict):
        # TOML has no list at the top, and `GET /v1/types` wraps its own.
        wrapped = document.get("types", document.get("items"))
        if isinstance(wrapped, list) and len(document.keys() - {"next"}) == 1:
            document = wrapped
        elif isinstance(document.get("key"), str) or "templates" in document:
            document = [document]
    if not document or not isinstance(document, dict | list):
        fail(f"{file} has no types: write a mapping of key to type, or a list of types with `key`")
    if isinstance(document, dict):
        return document
    for number, entry in enumerate(document, 1):
        if not isinstance(entry, dict) or not isinstance(entry.get("key"), str):
            fail(f"type {number} in {file} needs a `key`, such as comment")
    return without_repeats((entry.pop("key"), entry) for entry in document)
