"""Each guarantee as a function of the record, which yields its violations."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise

from chaos.record import Pair, Record

REPEATS_PER_KILL = 100
# A recheck may be a second old. The rest is for a busy machine, on both ends of the line.
STALE_SECONDS = 3.0
# How long before a kill an email can have been sent, and still be unrecorded.
UNRECORDED_SECONDS = 30.0


def _listed(record: Record) -> Counter[Pair]:
    """How many different emails show each event to each user."""
    firsts = (copies[0] for copies in record.emails().values())
    return Counter((mark, mail.user) for mail in firsts for mark in mail.marks)


def _displayed(record: Record) -> Counter[Pair]:
    return Counter((script.mark, script.host) for script in record.scripts if script.displayed)


def _unlisted(record: Record) -> Iterator[tuple[str, list[str], list[str], int]]:
    """For each user: the marks that no email lists, those of them owed, and the digests' "more"."""
    listed, displayed = _listed(record), _displayed(record)
    more: Counter[str] = Counter()
    for first, *_ in record.emails().values():
        more[first.user] += first.more
    unlisted, owed = defaultdict(list), defaultdict(list)
    for event, pair in record.pairs():
        if pair not in listed:
            mark, user = pair
            unlisted[user].append(mark)
            seen = event.toasts and pair in displayed and user not in record.away
            if not (seen or pair in record.bans or pair in record.skipped_with_digest):
                owed[user].append(mark)
    for user in sorted(unlisted.keys() | more.keys()):
        yield user, unlisted[user], owed[user], more[user]


def nothing_is_lost(record: Record) -> Iterator[str]:
    for user, _, owed, more in _unlisted(record):
        if len(owed) > more:
            yield f"{user} has no message for {', '.join(owed)}, and digests count {more} more"
    displayed = _displayed(record)
    for event, pair in record.pairs():
        if (ban := record.bans.get(pair)) and not ban.email_only:
            continue
        if event.in_inbox and not record.inbox[pair]:
            yield f"{pair} is not in the inbox"
        if event.toasts and not displayed[pair]:
            yield f"{pair} was never displayed"


def each_event_arrives_once(record: Record) -> Iterator[str]:
    posted = {pair for _, pair in record.pairs()}
    for where, counts in (
        ("messages", _listed(record)),
        ("inbox items", record.inbox),
        ("toasts", _displayed(record)),
    ):
        for pair, count in counts.items():
            if count > (pair in posted):
                yield f"{pair} is in {count} {where}" + ("" if pair in posted else ", unasked")
    for user, unlisted, _, more in _unlisted(record):
        if more > len(unlisted):
            yield f"{user}'s digests count {more} more events, of {len(unlisted)} not listed"


def nothing_forbidden_goes_out(record: Record) -> Iterator[str]:
    email_from = {event.mark: event.email_from for event in record.events}
    for mail in record.mail:
        for mark in mail.marks:
            ban = record.bans.get((mark, mail.user))
            if ban and (ban.at < email_from[mark] or ban.at + STALE_SECONDS < mail.began):
                yield f"{mark, mail.user} was sent {mail.began - ban.at:.1f} s after its ban"
    for script in record.scripts:
        ban = record.bans.get((script.mark, script.host))
        if ban and not ban.email_only and script.fetched and ban.at < script.fetched:
            yield f"{script.mark, script.host} was given to the laptop after its ban"


def a_host_has_one_script_at_a_time(record: Record) -> Iterator[str]:
    for one, next_ in pairwise(sorted(record.scripts, key=lambda s: (s.host, s.created))):
        if one.host == next_.host and next_.created < one.finished:
            yield f"{one.host} had unfinished scripts for {one.mark} and {next_.mark}"


def repeats_are_bounded(record: Record) -> Iterator[str]:
    """A copy may be followed by another only if it was unconfirmed, or a kill accounts for it."""
    repeated = []
    for id_, copies in record.emails().items():
        if len({mail.fingerprint for mail in copies}) > 1:
            yield f"the copies of {id_} differ"
        if record.idempotent and len(copies) > 1:
            yield f"the provider took {id_} {len(copies)} times"
        else:
            repeated += [mail for mail in copies[:-1] if mail.confirmed]
    room = [REPEATS_PER_KILL] * len(record.kills)
    for mail in sorted(repeated, key=lambda mail: mail.taken):
        for n, kill in enumerate(record.kills):
            if room[n] and kill.at - UNRECORDED_SECONDS <= mail.taken <= kill.healed:
                room[n] -= 1
                break
        else:
            yield f"{mail.id} was repeated, and no kill or dropped line accounts for it"


def every_part_behaves(record: Record) -> Iterator[str]:
    yield from record.troubles


CHECKS: list[Callable[[Record], Iterator[str]]] = [
    nothing_is_lost,
    each_event_arrives_once,
    nothing_forbidden_goes_out,
    a_host_has_one_script_at_a_time,
    repeats_are_bounded,
    every_part_behaves,
]


def violations(record: Record) -> dict[str, list[str]]:
    parts = {"": record} | {f"by {name}: ": record.of_channel(name) for name in record.elsewhere}
    return {
        check.__name__: [by + found for by, part in parts.items() for found in check(part)]
        for check in CHECKS
    }
