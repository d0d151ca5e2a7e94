"""Every setting. docs/settings.md describes each."""

import re
from typing import Annotated, Any, Literal
from urllib.parse import unquote, urlsplit

from pydantic import Field, SecretStr, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from config.database import parse_database_url
from config.parsing import parse_list, parse_mapping, parse_origin, parse_server_url

_URL_PASSWORD = re.compile(r"://[^:/]*:(.{8,})@")


class DatabaseSettings(BaseSettings):
    """All that a migration needs."""

    model_config = SettingsConfigDict(
        env_prefix="TOCSIN_", env_ignore_empty=True, hide_input_in_errors=True, frozen=True
    )

    database_url: SecretStr

    @field_validator("database_url")
    @classmethod
    def _database_url(cls, value: SecretStr) -> SecretStr:
        return SecretStr(parse_database_url(value.get_secret_value()))

    def secret_values(self) -> list[str]:
        """What must never be stored or logged. A very short password would match plain words."""
        values = (v for _, field in self for v in (field if isinstance(field, list) else [field]))
        whole = [value.get_secret_value() for value in values if isinstance(value, SecretStr)]
        passwords = [found[1] for value in whole if (found := _URL_PASSWORD.search(value))]
        return [*whole, *passwords, *map(unquote, passwords)]


class Settings(DatabaseSettings):
    env: Literal["production", "development"] = "production"
    database_connections: int = Field(10, ge=2)
    secret: SecretStr
    old_secrets: Annotated[list[SecretStr], NoDecode] = []
    public_url: str
    brand: str = "Tocsin"
    default_language: str = "en"
    language_zones: Annotated[dict[str, str], NoDecode] = {}

    email_url: SecretStr | None = None
    email_fallback_url: SecretStr | None = None
    email_from: str | None = None
    email_key_prefix: str = Field("tocsin-notification-", max_length=64)
    email_connections: int = Field(8, ge=1, le=64)
    email_rate: float | None = Field(None, gt=0)
    email_fallback_rate: float | None = Field(None, gt=0)
    email_resume_rate: int = Field(100, ge=1)
    email_lease_seconds: float = Field(20, gt=0, le=600)
    resend_webhook_secret: SecretStr | None = None

    signing_secret: SecretStr | None = None
    enroll_secret: SecretStr | None = None
    user_token_seconds: int = Field(3600, ge=1)
    allowed_origins: Annotated[list[str], NoDecode] = []
    trusted_proxies: Annotated[list[str], NoDecode] = ["127.0.0.1", "::1"]

    fleet_url: str | None = None
    fleet_token: SecretStr | None = Field(None, validate_default=True)
    fleet_webhook_secret: SecretStr | None = None

    temporal_ui_url: str = "http://localhost:8080"
    task_queue_prefix: str = "tocsin"

    log_level: Literal["debug", "info", "warning", "error"] = "info"
    metrics_host: str = "127.0.0.1"
    metrics_port: int | None = Field(None, ge=1, le=65535)
    retention_days: int = Field(90, ge=1, le=18250)

    @field_validator("log_level", mode="before")
    @classmethod
    def _in_lower_case(cls, value: Any) -> Any:
        return value.lower() if isinstance(value, str) else value

    @field_validator("language_zones", mode="before")
    @classmethod
    def _mapping(cls, value: Any) -> Any:
        return parse_mapping(value) if isinstance(value, str) else value

    @field_validator("old_secrets", "allowed_origins", "trusted_proxies", mode="before")
    @classmethod
    def _list(cls, value: Any) -> Any:
        return parse_list(value) if isinstance(value, str) else value

    @field_validator("resend_webhook_secret")
    @classmethod
    def _signing_secret(cls, value: SecretStr | None) -> SecretStr | None:
        if value and not re.fullmatch(r"whsec_[A-Za-z0-9+/]{16,}=*", value.get_secret_value()):
            raise ValueError("it must be the webhook's signing secret, which starts with whsec_")
        return value

    @field_validator("fleet_url")
    @classmethod
    def _fleet_url(cls, value: str | None) -> str | None:
        return value and parse_server_url(value)

    @field_validator("fleet_token")
    @classmethod
    def _fleet_token(cls, value: SecretStr | None, info: ValidationInfo) -> SecretStr | None:
        if "fleet_url" in info.data and bool(info.data["fleet_url"]) != bool(value):
            raise ValueError("set both it and TOCSIN_FLEET_URL, or neither")
        if value and not re.fullmatch(r"[!-~]+", value.get_secret_value().strip()):
            raise ValueError("it holds characters that no token has: copy it again")
        return value and SecretStr(value.get_secret_value().strip())

    @field_validator("fleet_webhook_secret")
    @classmethod
    def _fits_a_url(cls, value: SecretStr | None) -> SecretStr | None:
        if value and not re.fullmatch(r"[\w.~-]+", value.get_secret_value(), re.ASCII):
            raise ValueError("it goes into a URL, so use only letters, digits and - _ . ~")
        return value

    @field_validator("allowed_origins")
    @classmethod
    def _origins(cls, value: list[str]) -> list[str]:
        return [parse_origin(origin) for origin in value]

    @field_validator("public_url", "temporal_ui_url")
    @classmethod
    def _without_trailing_slash(cls, value: str) -> str:
        return value.rstrip("/")

    @property
    def secrets(self) -> list[str]:
        """The one that signs and encrypts, then those that are only accepted."""
        return [secret.get_secret_value() for secret in (self.secret, *self.old_secrets)]

    @property
    def public_path(self) -> str:
        """Not empty where a proxy serves Tocsin under a prefix."""
        return urlsplit(self.public_url).path
