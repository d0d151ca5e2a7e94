"""Reads the settings, and finds those that are missing, unsafe or unusable."""

import os
import re
from collections.abc import Iterator
from typing import Any, TypeVar
from urllib.parse import urlsplit

from pydantic import SecretStr, ValidationError

from channels.email.adapters import open_adapter
from channels.email.headers import parse_sender
from channels.sending import SendError
from config.settings import DatabaseSettings, Settings
from rules.errors import Invalid
from rules.faults import faults_in
from rules.languages import clean_language
from rules.loopback import is_loopback
from rules.webhooks import clean_secret
from rules.zones import clean_zone
from tocsin.checks.findings import Finding, Unfit
from tocsin.local import find_stack

Kind = TypeVar("Kind", bound=DatabaseSettings)

_RANDOM = "Make one with `openssl rand -hex 32`."
_FORGED = "Take it out of the list: anyone who guesses it can forge links."
_PUBLIC_URL = "Set it to where users reach Tocsin, such as https://notify.example.com."
_REMEDIES = {
    "database_url": "Set it to a URL such as postgresql://user:password@host/tocsin.",
    "secret": _RANDOM,
    "public_url": _PUBLIC_URL,
}
_PLACEHOLDER = re.compile(
    r"(?i)(change|replace).?(me|this|it)|placeholder|example|insecure|your.{0,12}(secret|key)"
    r"|^<.*>$|^\$[{(]"
)
_FEWEST_DIFFERENT_CHARACTERS = 6


def read_settings(kind: type[Kind], **given: Any) -> Kind:
    """From the environment. Raises Unfit with every value that cannot be read."""
    try:
        return kind(**given)
    except ValidationError as error:
        findings = []
        for fault in error.errors():
            [((name, *_), cause)] = faults_in([fault])
            if fault["type"] == "missing":
                findings.append(_failed(name, "it is not set", _REMEDIES[name]))
            else:
                findings.append(_failed(name, cause, None))
        raise Unfit(findings) from None


def find_installation() -> tuple[Settings, str | None]:
    """The settings, and Temporal's address if they are those of the running local stack."""
    if os.environ.get("TOCSIN_DATABASE_URL") or not (local := find_stack()):
        return read_settings(Settings), None
    given = {"database_url": local["database_url"], "public_url": local["api_url"]}
    if local["smtp_url"]:
        given |= {"email_url": local["smtp_url"], "email_from": "tocsin@example.com"}
    # Nothing is signed or decrypted here, so the stack's own secret is not needed.
    settings = read_settings(Settings, env="development", secret="", **given)
    return settings, local["temporal_address"]


async def check_settings(settings: Settings) -> list[Finding]:
    """Only what is wrong or worth a warning."""
    findings = [*_languages(settings), *_signing_secret(settings), *_email(settings)]
    findings += _fleet(settings)
    for name, url in email_urls(settings).items():
        try:
            await open_adapter(url).aclose()
        except Invalid as error:
            findings.append(Finding(name, "failed", error.detail))
    if settings.env == "production":
        findings += _secret("secret", settings.secret, shortest=32)
        for place, old in enumerate(settings.old_secrets, 1):
            for weak in _secret("old_secrets", old, shortest=32):
                findings.append(_failed("old_secrets", f"number {place}: {weak.detail}", _FORGED))
        findings += _secret("enroll_secret", settings.enroll_secret, shortest=16)
        findings += _secret("fleet_webhook_secret", settings.fleet_webhook_secret, shortest=16)
        if fault := _public_url_fault(settings.public_url):
            findings.append(_failed("public_url", fault, _PUBLIC_URL))
    return findings


def email_urls(settings: Settings) -> dict[str, str]:
    """Those that are set, by their variable."""
    urls = {
        "TOCSIN_EMAIL_URL": settings.email_url,
        "TOCSIN_EMAIL_FALLBACK_URL": settings.email_fallback_url,
    }
    return {name: url.get_secret_value() for name, url in urls.items() if url}


def _failed(setting: str, detail: str, remedy: str | None) -> Finding:
    return Finding(f"TOCSIN_{setting.upper()}", "failed", detail, remedy)


def _secret(name: str, secret: SecretStr | None, shortest: int) -> Iterator[Finding]:
    if secret is None:
        return
    value = secret.get_secret_value().strip()
    if len(value) < shortest:
        yield _failed(name, f"it is shorter than {shortest} characters", _RANDOM)
    elif _PLACEHOLDER.search(value) or len(set(value)) < _FEWEST_DIFFERENT_CHARACTERS:
        yield _failed(name, "it looks like a placeholder", _RANDOM)


def _signing_secret(settings: Settings) -> Iterator[Finding]:
    if settings.signing_secret is None:
        return
    try:
        clean_secret(settings.signing_secret.get_secret_value())
    except Invalid as error:
        remedy = "Make one with `echo whsec_$(openssl rand -base64 32)`, or unset it."
        yield _failed("signing_secret", error.detail, remedy)


def _public_url_fault(text: str) -> str | None:
    try:
        url = urlsplit(text)
        host, _ = url.hostname, url.port
    except ValueError:
        host = None
    if not host or not text.isprintable() or re.search(r'[\s\\<>"]', text):
        return "it is not a URL"
    if "@" in url.netloc:
        return "it holds a user name or password, which every email would show"
    if "?" in text or "#" in text:
        return "it has a query or a fragment, so no path can be added to it"
    if url.scheme != "https" and not (url.scheme == "http" and is_loopback(host)):
        return "it must be https, except on loopback, since its links open users' settings"
    return None


def _fleet(settings: Settings) -> Iterator[Finding]:
    if settings.fleet_url is None:
        return
    url = urlsplit(settings.fleet_url)
    if url.scheme != "https" and not is_loopback(url.hostname or ""):
        cause = "it must be https, except on loopback, since its token can run anything as root"
        yield _failed("fleet_url", cause, None)
    if not settings.public_url.startswith("https://"):
        cause = "it is not https, so Fleet Desktop will open no toast"
        yield Finding("TOCSIN_PUBLIC_URL", "warning", cause, _PUBLIC_URL)


def _languages(settings: Settings) -> Iterator[Finding]:
    try:
        clean_language(settings.default_language)
    except Invalid as error:
        yield _failed("default_language", error.detail, None)
    for language, zone in settings.language_zones.items():
        try:
            clean_language(language)
            clean_zone(zone)
        except Invalid as error:
            yield _failed("language_zones", error.detail, None)


def _email(settings: Settings) -> Iterator[Finding]:
    provider = "Set TOCSIN_EMAIL_URL to smtp://USER:PASSWORD@HOST:587 or resend://KEY."
    sender = "Set it to an address such as Example <notifications@example.com>."
    if settings.email_url is None and settings.email_fallback_url:
        yield _failed("email_fallback_url", "there is no primary provider", provider)
    elif settings.email_url is None:
        yield Finding("TOCSIN_EMAIL_URL", "warning", "it is not set, so email is off", provider)
    elif settings.email_from is None:
        yield _failed("email_from", "it is not set, and email needs a sender", sender)
    if settings.email_from is not None:
        try:
            parse_sender(settings.email_from)
        except SendError:
            yield _failed("email_from", "it is not one email address", sender)
