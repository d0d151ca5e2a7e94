"""Columns and indexes that several tables need. Defaults are the server's, as inserts are SQL."""

from typing import Any

from sqlalchemy import ARRAY, JSON, BigInteger, Column, Identity, Index, Text, text
from sqlmodel import Field


def default(sql: str, **options: Any) -> Any:
    return Field(sa_column_kwargs={"server_default": text(sql)}, **options)


def serial() -> Any:
    return Field(sa_column=Column(BigInteger, Identity(), primary_key=True))


def user_key(**options: Any) -> Any:
    """A user's id. Byte order is all that paging needs, and it compares fastest."""
    return Field(sa_type=Text(collation="C"), **options)


def tenant_key() -> Any:
    """The last part of a choice's key. It is empty in the general one, which serves them all."""
    return user_key(primary_key=True, sa_column_kwargs={"server_default": text("''")})


def tenant_index(table: str) -> Index:
    return index(f"{table}_by_tenant", "tenant", "id", where="tenant IS NOT NULL")


def tenant_key_index(table: str) -> Index:
    return index(f"{table}_by_tenant", "tenant", where="tenant <> ''")


def document(**options: Any) -> Any:
    """JSON that keeps the order of its keys."""
    return Field(sa_type=JSON, **options)


def array(item: Any = Text) -> Any:
    return Field(sa_column=Column(ARRAY(item), nullable=False, server_default=text("'{}'")))


def folded_start(column: str) -> str:
    """How a column starts, in lower case and byte order, and short enough for an index."""
    return f'substr(lower({column}) COLLATE "C", 1, 255)'


def same_folded(column: str, value: str) -> str:
    """Equal in any letter case, for a value that is short enough for `prefix_index`."""
    return f"{folded_start(column)} = lower({value})"


def prefix_index(name: str, column: str, where: str | None = None) -> Index:
    return index(name, text(folded_start(column)), where=where)


def index(name: str, *columns: Any, where: str | None = None, unique: bool = False) -> Index:
    return Index(name, *columns, unique=unique, postgresql_where=text(where) if where else None)
