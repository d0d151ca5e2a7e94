"""Lists and mappings in an environment variable: separated by commas, or as JSON."""

import json
import re
from typing import Any

from pydantic import HttpUrl, ValidationError


def parse_list(text: str) -> Any:
    # An IPv6 address may start with a bracket too.
    if re.match(r'\s*\[\s*["\]]', text):
        return json.loads(text)
    return [part.strip() for part in text.split(",") if part.strip()]


def parse_mapping(text: str) -> Any:
    if text.lstrip().startswith("{"):
        return json.loads(text)
    pairs = [part.partition("=") for part in parse_list(text)]
    if not all(key and value for key, _, value in pairs):
        raise ValueError("write pairs such as pl=Europe/Warsaw,ja=Asia/Tokyo")
    return {key.strip(): value.strip() for key, _, value in pairs}


def parse_origin(text: str) -> str:
    """As a browser writes it in `Origin`, which is compared letter for letter."""
    if text == "*":
        return text
    fault = ValueError(f"{text!r} is no origin: write it as https://app.example.org, with no path")
    try:
        url = HttpUrl(text)
    except ValidationError:
        raise fault from None
    if url.path != "/" or re.search("[?#@*]", text):
        raise fault
    return str(url).removesuffix("/")


def parse_server_url(text: str) -> str:
    """One that paths can be added to. The error does not quote it, as it may hold a password."""
    fault = ValueError("write it as https://fleet.example.com, with no user, query or /api path")
    try:
        url = HttpUrl(text.strip())
    except ValidationError:
        raise fault from None
    if re.search("[?#@]", text) or "/api/" in f"{url.path}/":
        raise fault
    return str(url).rstrip("/")
