"""Whether anything waits that should have gone."""

from collections.abc import Iterator

from models.operations.backlog import LATE, Backlog
from rules.providers import providers_of
from rules.types import BuiltIn
from tocsin.checks.findings import Finding


def check_backlog(backlog: Backlog) -> Iterator[Finding]:
    for provider in backlog.providers:
        if provider.held_since:
            is_email = provider.name in providers_of(BuiltIn.EMAIL)
            yield Finding(
                "Held email" if is_email else f"Held {provider.name}",
                "failed",
                f"the {provider.name} provider is held since"
                f" {provider.held_since:%Y-%m-%d %H:%M} UTC: {provider.error}",
                "Mend the provider or its URL. What waits for it then goes by itself.",
            )
    for check in backlog.failing_checks:
        yield Finding(
            "Access check",
            "failed",
            f"that of the type {check.type} fails since"
            f" {check.since:%Y-%m-%d %H:%M} UTC: {check.cause}",
            "Mend the application or the type's access_url. What waits then goes by itself.",
        )
    if not backlog.failing_checks:
        yield Finding("Access check", "ok", "none is failing")
    late = []
    if backlog.event_oldest_unrouted_seconds > LATE.total_seconds():
        late.append(
            f"events that are due and not routed: {backlog.events_unrouted:,},"
            f" the oldest for {backlog.event_oldest_unrouted_seconds / 60:.0f} min"
        )
    if backlog.email_oldest_due_seconds > LATE.total_seconds():
        late.append(f"a message has been due for {backlog.email_oldest_due_seconds / 60:.0f} min")
    if backlog.digests_overdue:
        late.append(f"digests overdue: {backlog.digests_overdue:,}")
    if backlog.wakeups_overdue:
        late.append(f"workflows that no worker has started: {backlog.wakeups_overdue:,}")
    remedy = "See that workers run and keep up. If Temporal lost its data, run `tocsin reconcile`."
    if late:
        yield Finding("Overdue work", "failed", "; ".join(late), remedy)
    else:
        yield Finding("Overdue work", "ok", "none")
