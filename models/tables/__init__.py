"""The schema. A test holds it equal to what the migrations build."""

from sqlmodel import SQLModel

from models.tables import (
    channels,
    console,
    content,
    email,
    events,
    fleet,
    hosts,
    people,
    system,
    tenants,
    toasts,
    webhooks,
)

__all__ = [
    "SQLModel",
    "channels",
    "console",
    "content",
    "email",
    "events",
    "fleet",
    "hosts",
    "people",
    "system",
    "tenants",
    "toasts",
    "webhooks",
]
