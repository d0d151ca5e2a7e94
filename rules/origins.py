"""Who made a choice of preference, where and when."""

from datetime import datetime
from enum import StrEnum

from pydantic import BaseModel


class Place(StrEnum):
    UNSUBSCRIBE_LINK = "unsubscribe_link"
    SETTINGS_PAGE = "settings_page"
    USER_TOKEN = "user_token"
    API_KEY = "api_key"


class Origin(BaseModel, frozen=True):
    place: Place
    at: datetime
    # Of the API key. Everywhere else it is the user who chooses.
    key_name: str | None = None
