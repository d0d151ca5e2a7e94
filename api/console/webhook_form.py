"""An endpoint as a form's fields, and back."""

import re
from collections.abc import Sequence, Set
from typing import Any

from activities.services import Services
from api.actions.webhooks import EndpointChange, EndpointOut, check_subscriptions
from api.console.editing import Document
from api.console.forms import Fields
from models.tables.webhooks import WebhookEndpoint
from rules.errors import Invalid
from rules.tokens import derive_key

# Those that have a box of their own. Any other name is typed in `events`.
OFFERED = {
    "*": "Everything except the last three here and other channels' “sent”.",
    "notification.acted": "Someone answers an event.",
    "notification.overdue": "A deadline comes, and someone has not answered.",
    "email.failed": "An email is given up.",
    "email.bounced": "An email comes back.",
    "email.complained": "Someone marks an email as spam.",
    "toast.*": "A toast is shown, is answered or fails.",
    "email.sent": "The provider accepts an email.",
    "notification.read": "Someone reads an event.",
    "user.unsubscribed": "Someone turns off a type's email.",
}
NEW = {"on.*": "on"}

_BOXES = {f"on.{name}": name for name in OFFERED}


def document_of(row: WebhookEndpoint, secret: str) -> Document:
    """No page has the values of its headers, so a fingerprint tells that they have changed."""
    endpoint = EndpointOut.of(row)
    names = ", ".join(endpoint.header_names)
    fingerprint = derive_key(secret, f"headers {row.id} {row.headers}").hex()[:8]
    return {
        "url": endpoint.url or "",
        "description": endpoint.description,
        "events": ", ".join(name for name in endpoint.events if name not in OFFERED),
        "stored_headers": names and f"{names} (fingerprint {fingerprint})",
    } | {box: "on" if name in endpoint.events else "" for box, name in _BOXES.items()}


def given_in(
    app: Services, fields: Fields, names: Set[str], subscribed: Sequence[str] = ()
) -> dict[str, Any]:
    """What the fields with these names say, as the API's body would. Each fault is marked.

    An event to which it is `subscribed` may stay, though nothing sends it now.
    """
    given: dict[str, Any] = {
        name: fields.get(name).strip() for name in ("url", "description") if name in names
    }
    if not names.isdisjoint({"events", *_BOXES}):
        ticked = [name for box, name in _BOXES.items() if fields.get(box)]
        given["events"] = [*dict.fromkeys(ticked + re.findall(r"[^\s,]+", fields.get("events")))]
        if not given["events"]:
            fields.refuse("events", "tick or name at least one event")
        with fields.checking():
            check_subscriptions(app, [name for name in given["events"] if name not in subscribed])
    with fields.checking():
        if (headers := _headers_in(fields.get("headers"))) or fields.get("no_headers"):
            given["headers"] = headers
    EndpointChange.model_validate(given)
    fields.stop_if_refused()
    return given


def _headers_in(text: str) -> dict[str, str]:
    headers = {}
    for line in filter(str.strip, text.splitlines()):
        name, colon, value = map(str.strip, line.partition(":"))
        if not colon:
            raise Invalid("write each header on a line of its own, as Name: value", "headers")
        if name in headers:
            raise Invalid("a header is given twice", "headers")
        headers[name] = value
    return headers
