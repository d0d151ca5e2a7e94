"""Whether any host is mixed up with another machine."""

from collections.abc import Iterator

from rules.hosts import Clash
from tocsin.checks.findings import Finding

_MEANINGS = {
    Clash.CONTESTED: "two machines claim each of these hosts, which show no toasts",
    Clash.COPIED: "another Mac had a copy of the key of each of these hosts",
    Clash.DUPLICATE: "these hosts enrolled with the identity of another",
}
_LISTED = 10


def check_clones(conflicts: dict[str, list[int]]) -> Iterator[Finding]:
    if not conflicts:
        yield Finding("Cloned hosts", "ok", "none is known")
    for clash, meaning in _MEANINGS.items():
        if ids := conflicts.get(clash):
            more = f" and {len(ids) - _LISTED:,} more" if len(ids) > _LISTED else ""
            yield Finding(
                "Cloned hosts",
                "failed" if clash is Clash.CONTESTED else "warning",
                f"{meaning}: {', '.join(map(str, ids[:_LISTED]))}{more}",
                "Check each one's owner on the console's Hosts page, and settle it there.",
            )
