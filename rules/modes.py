"""How often a person is emailed about a type."""

from enum import StrEnum


class EmailMode(StrEnum):
    NONE = "none"
    IMMEDIATE = "immediate"
    DAILY = "daily"
    WEEKLY = "weekly"
