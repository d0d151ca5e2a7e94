"""The database's URL, in the spellings that hosting providers and SQLAlchemy give it."""

import re

import psycopg
from psycopg.conninfo import conninfo_to_dict

_SCHEME = re.compile(r"(?i)^postgres(?:ql)?(?:\+\w+)?://")


def parse_database_url(text: str) -> str:
    """As libpq reads it. libpq's own errors would quote the password."""
    url = _SCHEME.sub("postgresql://", text.strip())
    try:
        parts = conninfo_to_dict(url)
    except psycopg.ProgrammingError:
        parts = {}
    # An unescaped @ or / leaves part of the password in one of these.
    place = f"{parts.get('host')}{parts.get('dbname')}"
    if not parts or "@" in place or not re.fullmatch(r"[\d,]*", str(parts.get("port", ""))):
        raise ValueError(
            "it must be a URL such as postgresql://user:password@host/tocsin,"
            " with any of @ / % in the password percent-encoded"
        )
    return url
