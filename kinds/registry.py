"""The kinds of an installation: the built-in ones and the plugins', read once at start."""

from collections.abc import Iterable
from importlib.metadata import entry_points

from channels.pool import Pool
from config.settings import Settings
from kinds.base import Kind
from kinds.event import EventStep
from kinds.message import MessageKind
from kinds.patch import Patch
from kinds.policy import Policy
from models.db import Database
from rules.errors import Invalid
from rules.webhooks import check_subscriptions

GROUP = "tocsin.kinds"


class Kinds:
    def __init__(
        self, database: Database, settings: Settings, pool: Pool, signing_secret: str
    ) -> None:
        # The kind that a route's toast step makes.
        self.of_routes: Kind = EventStep(database, settings, pool, signing_secret)
        # The kind that Fleet's failing-policies webhook makes.
        self.of_policies: Kind = Policy()
        built_in: list[Kind] = [MessageKind(), Patch(), self.of_policies, self.of_routes]
        self._by_name = {kind.name: kind for kind in built_in}
        self._plugins: list[Kind] = []
        for entry in entry_points(group=GROUP):
            try:
                self._add(entry.load()())
            except Exception as error:
                cause = f"{type(error).__name__}: {error}"
                raise Invalid(f"The toast kind {entry.value} cannot be loaded. {cause}") from error

    def _add(self, kind: object) -> None:
        if not isinstance(kind, Kind):
            raise TypeError("it must be a subclass of tocsin.Kind")
        if isinstance(kind.webhook_types, str):
            raise TypeError("its webhook_types must be a list of types, not one string")
        if self._by_name.setdefault(kind.name, kind) is not kind:
            raise ValueError(f"another kind is named {kind.name!r}")
        self._plugins.append(kind)

    def check_subscriptions(self, names: Iterable[str]) -> None:
        """Refuses a name for which neither Tocsin nor any kind here sends a webhook."""
        sent = [name for kind in self._by_name.values() for name in kind.webhook_types or ()]
        open_ended = any(plugin.webhook_types is None for plugin in self._plugins)
        check_subscriptions(names, sent, open_ended=open_ended)

    @property
    def names(self) -> list[str]:
        return sorted(self._by_name)

    def get(self, name: str) -> Kind:
        if name not in self._by_name:
            known = ", ".join(self.names)
            raise Invalid(f"there is no kind {name!r} (there are: {known})", "kind")
        return self._by_name[name]
