"""Reads an smtp:// or smtps:// URL."""

import ssl
from dataclasses import dataclass, field
from urllib.parse import unquote

from channels.email.urls import (
    bad_url,
    read_options,
    read_port,
    read_timeout,
    split_url,
)
from rules.loopback import is_loopback


@dataclass(frozen=True, slots=True)
class SmtpServer:
    host: str
    port: int
    username: str | None
    password: str | None = field(repr=False)
    implicit_tls: bool
    starttls: bool
    tls_context: ssl.SSLContext | None
    timeout: float


def parse_smtp_url(text: str) -> SmtpServer:
    url = split_url(text)
    port = read_port(url)
    if not url.hostname:
        raise bad_url("It has no host, as in smtp://user:password@mail.example.org:587.")
    options = read_options(url, "timeout", "starttls", "cafile")
    if options.get("starttls", "true") != "true":
        raise bad_url("Its starttls option can only be true: mail leaves this machine encrypted.")
    if bool(url.username) != bool(url.password):
        raise bad_url("It needs both a user name and a password, or neither.")
    implicit_tls = url.scheme == "smtps"
    starttls = not implicit_tls and ("starttls" in options or not is_loopback(url.hostname))
    return SmtpServer(
        host=url.hostname,
        port=port or (465 if implicit_tls else 587 if starttls else 25),
        username=unquote(url.username) if url.username else None,
        password=unquote(url.password) if url.password else None,
        implicit_tls=implicit_tls,
        starttls=starttls,
        tls_context=_tls_context(options.get("cafile")) if implicit_tls or starttls else None,
        timeout=read_timeout(options),
    )


def _tls_context(cafile: str | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=cafile)
    except OSError as error:
        raise bad_url(f"Its cafile cannot be read as PEM certificates: {error}") from None
