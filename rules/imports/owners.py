"""A table of hosts and their owners. A row that could mean two things is reported."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field

from rules.errors import Invalid
from rules.hosts import real_serial
from rules.imports.headings import Headings
from rules.imports.rows import BadRow, Row

_SPELLINGS = {
    "serial": "serial serialnumber serialno hardwareserial sn servicetag",
    "hostname": "hostname host computer computername devicename machinename",
    "owner": "owner ownerid owneremail user userid useremail email emailaddress mail assignedto",
}


class OwnerColumns(Headings):
    ids = ("serial", "owner")
    needed = "an owner column and a serial or hostname column"
    example = "serial,owner"

    def __init__(self) -> None:
        super().__init__(_SPELLINGS)

    def suffice(self, fields: Set[str | None]) -> bool:
        return "owner" in fields and ("serial" in fields or "hostname" in fields)


class Inventory:
    """Finds hosts by their serials and names, in any letter case."""

    def __init__(self, hosts: Iterable[tuple[int, str, str]]) -> None:
        self._by_serial: dict[str, set[int]] = defaultdict(set)
        self._by_name: dict[str, set[int]] = defaultdict(set)
        for host_id, serial, hostname in hosts:
            self._by_serial[serial.lower()].add(host_id)
            # A Mac that people know as mac-042 calls itself mac-042.local.
            for name in (hostname, hostname.partition(".")[0]):
                self._by_name[name.lower()].add(host_id)

    def find(self, serial: str, hostname: str) -> int:
        named = self._by_name.get(hostname.lower(), set()) if hostname else set()
        if not serial:
            if not hostname:
                raise Invalid("the row has no real serial and no host name")
            return _only(named, "hostname", hostname)
        if found := self._by_serial.get(serial.lower()):
            return _only(found & named or found, "serial", serial)
        # A name stands in only for hosts that have reported no serial.
        if unmarked := named & self._by_serial[""]:
            return _only(unmarked, "hostname", hostname)
        raise Invalid(f"no host has the serial {serial[:80]!r}", "serial")


def _only(ids: set[int], column: str, value: str) -> int:
    if len(ids) == 1:
        return min(ids)
    what = f"the {column} {value[:80]!r}"
    if not ids:
        raise Invalid(f"no host has {what}", column)
    raise Invalid(
        f"the hosts {_listed(sorted(ids))} all have {what}:"
        " delete those that are gone, or set each one's owner by its id",
        column,
    )


def _listed(values: Sequence[object]) -> str:
    return ", ".join(map(str, values[:5])) + (" and others" if len(values) > 5 else "")


def _user(name: str | None, users: Mapping[str, list[str]]) -> str | None:
    if name is None:
        return None
    found = users[name]
    if not found:
        raise Invalid("no user has this id or address: import the users first", "owner")
    if len(found) > 1:
        raise Invalid(f"it could be any of the users {_listed(found)}: give the id", "owner")
    return found[0]


@dataclass
class Assignment:
    # None clears the host's owner.
    owners: dict[int, str | None] = field(default_factory=dict)
    errors: list[BadRow] = field(default_factory=list)


def assign(
    rows: Iterable[Row | BadRow], hosts: Inventory, users: Mapping[str, list[str]]
) -> Assignment:
    """`users` has those whom each owner's cell could mean."""
    result = Assignment()
    claims: dict[int, dict[int, str | None]] = defaultdict(dict)
    for row in rows:
        if isinstance(row, BadRow):
            result.errors.append(row)
            continue
        serial, hostname = (row.values.get(name) or "" for name in ("serial", "hostname"))
        try:
            host_id = hosts.find(real_serial(serial[:255]), hostname)
            owner = _user(row.values["owner"], users)
        except Invalid as error:
            result.errors.append(BadRow(row.line, error.field, error.detail))
        else:
            claims[host_id][row.line] = owner
    for host_id, by_line in claims.items():
        if len(owners := set(by_line.values())) == 1:
            result.owners[host_id] = owners.pop()
        else:
            detail = f"lines {_listed(list(by_line))} give one host different owners: keep one"
            result.errors += [BadRow(line, "owner", detail) for line in by_line]
    result.errors.sort(key=lambda error: error.line)
    return result
