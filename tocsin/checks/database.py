"""Whether PostgreSQL answers, and has this release's schema."""

import re
import time
from collections.abc import Callable

import psycopg
from sqlalchemy.exc import DBAPIError

from config.settings import DatabaseSettings
from models import schema
from rules.redaction import redact
from tocsin.checks.findings import Finding, Unfit

# libpq gives a failed connection no SQLSTATE. In another language these are waited for, and logged.
_TURNED_AWAY = re.compile(
    "authentication failed|no password supplied|pg_hba|does not exist|permission denied|invalid "
)


class Unreachable(Unfit):
    """It may answer later."""


def stored_version(settings: DatabaseSettings) -> str | None:
    try:
        return schema.stored_version(settings.database_url.get_secret_value())
    except DBAPIError as error:
        cause = describe(error, settings)
        if isinstance(error.orig, psycopg.OperationalError) and not _TURNED_AWAY.search(cause):
            remedy = "Start it, or correct the host and port in TOCSIN_DATABASE_URL."
            raise Unreachable([Finding("PostgreSQL", "failed", cause, remedy)]) from None
        remedy = "Correct TOCSIN_DATABASE_URL, or create its user and database."
        raise Unfit([Finding("PostgreSQL", "failed", cause, remedy)]) from None


def wait_for_version(
    settings: DatabaseSettings, report: Callable[[str], object], seconds: float = float("inf")
) -> str | None:
    give_up_at = time.monotonic() + seconds
    while True:
        try:
            return stored_version(settings)
        except Unreachable as error:
            if time.monotonic() >= give_up_at:
                raise
            report(error.findings[0].detail)
        time.sleep(2)


def describe(error: DBAPIError, settings: DatabaseSettings) -> str:
    return redact(str(error.orig).partition("\n")[0], settings.secret_values())


def check_schema(stored: str | None) -> Finding:
    known = schema.known_versions()
    if stored == known[0]:
        return Finding("Schema", "ok", f"version {stored}")
    if stored is None or stored in known:
        has = f"version {stored}, and this release needs {known[0]}" if stored else "no schema"
        return Finding("Schema", "failed", f"the database has {has}", "Run `tocsin migrate`.")
    return Finding(
        "Schema",
        "failed",
        f"the database has version {stored}, which is newer than this release's {known[0]}",
        "Upgrade Tocsin on this machine.",
    )
