"""Who made a choice of preference, where and when."""

from datetime import datetime
from enum import StrEnum

from pydantic import BaseModel, Field

from rules.modes import EmailMode


class Place(StrEnum):
    UNSUBSCRIBE_LINK = "unsubscribe_link"
    MUTE_LINK = "mute_link"
    SETTINGS_PAGE = "settings_page"
    USER_TOKEN = "user_token"
    API_KEY = "api_key"


class Origin(BaseModel, frozen=True):
    place: Place
    at: datetime
    # Of the API key. Everywhere else it is the user who chooses.
    key_name: str | None = None
    # The user's own mode that an unsubscribe link replaced, for its Undo.
    replaced: EmailMode | None = Field(default=None, exclude_if=lambda mode: mode is None)
