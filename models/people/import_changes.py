"""What the rows that `imports` has staged would change. It needs the same transaction."""

from dataclasses import dataclass

from models.db import Db
from models.people import addresses
from models.people.imports import NEW_VALUES

EXAMPLES = 20
_IS_NEW = "NOT EXISTS (SELECT FROM users u WHERE u.id = i.id)"


@dataclass(slots=True)
class NewUser:
    line: int
    id: str
    email: str | None
    name: str | None
    language: str | None
    time_zone: str | None


@dataclass(slots=True)
class ChangedValue:
    line: int
    id: str
    field: str
    before: str | None
    after: str | None


@dataclass(slots=True)
class ChangedField:
    field: str
    changed: int
    cleared: int


@dataclass(slots=True)
class ImportChanges:
    changed: int
    unchanged: int
    fields: list[ChangedField]
    first_changed: list[ChangedValue]
    first_new: list[NewUser]


async def count_new(db: Db) -> int:
    return int(await db.value(f"SELECT count(*) FROM imported i WHERE {_IS_NEW}"))


async def find(db: Db, known: int) -> ImportChanges:
    """`known` is how many of the rows are for users who exist."""
    own = ", ".join(f"('{c}', u.{c}::text, ({value})::text)" for c, value in NEW_VALUES.items())
    await db.run(
        f"""
        CREATE TEMPORARY TABLE differing ON COMMIT DROP AS
        SELECT i.line, i.id, v.* FROM imported i JOIN users u USING (id), LATERAL (
            VALUES {own} UNION ALL
            SELECT given.key, {addresses.address_on("given.key", "u")}, given.value
            FROM json_each_text(i.addresses) given
        ) v (field, before, after) WHERE v.before IS DISTINCT FROM v.after
        """
    )
    changed = await db.value("SELECT count(DISTINCT line) FROM differing")
    fields = await db.all(
        ChangedField,
        """
        SELECT field, count(*) AS changed, count(*) FILTER (WHERE after IS NULL) AS cleared
        FROM differing GROUP BY field ORDER BY field
        """,
    )
    values = await db.all(
        ChangedValue, f"SELECT * FROM differing ORDER BY line, field LIMIT {EXAMPLES}"
    )
    new = await db.all(
        NewUser,
        f"""
        SELECT line, id, email, name, language, time_zone FROM imported i
        WHERE {_IS_NEW} ORDER BY line LIMIT {EXAMPLES}
        """,
    )
    return ImportChanges(changed, known - changed, fields, values, new)
