"""Whether anything waits that should have gone."""

from collections.abc import Iterator

from models.backlog import LATE, Backlog
from tocsin.checks.findings import Finding


def check_backlog(backlog: Backlog) -> Iterator[Finding]:
    for provider in backlog.providers:
        if provider.held_since:
            yield Finding(
                "Held email",
                "failed",
                f"the {provider.name} provider is held since"
                f" {provider.held_since:%Y-%m-%d %H:%M} UTC: {provider.error}",
                "Mend the provider or its URL. The email then goes by itself.",
            )
    late = []
    if backlog.email_oldest_due_seconds > LATE.total_seconds():
        late.append(f"an email has been due for {backlog.email_oldest_due_seconds / 60:.0f} min")
    if backlog.digests_overdue:
        late.append(f"digests overdue: {backlog.digests_overdue:,}")
    if backlog.wakeups_overdue:
        late.append(f"workflows that no worker has started: {backlog.wakeups_overdue:,}")
    remedy = "See that workers run and keep up. If Temporal lost its data, run `tocsin reconcile`."
    if late:
        yield Finding("Overdue work", "failed", "; ".join(late), remedy)
    else:
        yield Finding("Overdue work", "ok", "none")
