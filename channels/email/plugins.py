"""Email adapters from other packages."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from channels.plugins import Guarded, possible_secrets
from channels.sending import named
from rules.errors import Invalid
from rules.redaction import redact

GROUP = "tocsin.email_adapters"


@cache
def installed_plugins() -> dict[str, EntryPoint]:
    return {entry.name.lower(): entry for entry in entry_points(group=GROUP)}


def open_plugin(entry: EntryPoint, url: str) -> Guarded:
    name, secrets = f"{entry.name}:// adapter", possible_secrets(url)
    try:
        return Guarded(entry.load()(url), name, secrets)
    except Exception as error:
        cause = redact(named(error), secrets)
        raise Invalid(f"The {name} cannot be opened. {cause}") from None
