"""Prints what a run did and counted, and each check's verdict."""

from chaos.checks import violations
from chaos.record import Record

SHOWN = 8


def report(name: str, record: Record) -> bool:
    """Whether every check passed."""
    emails = record.emails()
    emailed = {(mark, mail.user) for mail in record.mail for mark in mail.marks}
    counts = dict(sorted(record.counts.items())) | {
        "events accepted": len(record.events),
        "recipients": len(record.pairs()),
        "recipients banned": len(record.bans),
        "recipients banned, and not emailed": len(record.bans.keys() - emailed),
        "events skipped with a written digest": len(record.skipped_with_digest - emailed),
        "inbox items": record.inbox.total(),
        "emails": len(emails),
        "emails with several events": sum(len(first.marks) > 1 for first, *_ in emails.values()),
        "repeats": len(record.mail) - len(emails),
        "scripts": len(record.scripts),
        "toasts displayed": sum(script.displayed for script in record.scripts),
    }
    for channel, copies in record.elsewhere.items():
        counts[f"messages by {channel}"] = distinct = len(record.of_channel(channel).emails())
        counts[f"repeats by {channel}"] = len(copies) - distinct
    print(f"\n{name}")
    for what, count in counts.items():
        print(f"{count:8,}  {what}")
    found = violations(record)
    for check, faults in found.items():
        print(f"{'FAILED' if faults else 'ok':>8}  {check.replace('_', ' ')}")
        for fault in faults[:SHOWN]:
            print(f"{'':12}{fault}")
        if len(faults) > SHOWN:
            print(f"{'':12}and {len(faults) - SHOWN:,} more")
    return not any(found.values())
