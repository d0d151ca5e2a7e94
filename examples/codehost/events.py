"""What the code host posts to `POST /v1/notifications`, for the users in examples/users.csv."""

from base64 import b64encode
from datetime import datetime, timedelta
from pathlib import Path
from secrets import token_urlsafe
from typing import Any

Event = dict[str, Any]

SITE = "https://example.org"
REPOSITORY = "samples/parser"

QUESTION = """\
I can reproduce this on `main`. It takes **both** of these:

- a file that starts with a byte order mark
- a quoted first column

```python
rows = parse('\\ufeff"id",name')
assert rows.header == ["id", "name"]
```"""
ANSWER = """\
> a file that starts with a byte order mark

We look for the quote *before* we strip the mark. Reading the file as `utf-8-sig` mends it:

```python
with open(path, encoding="utf-8-sig") as file:
    return parse(file.read())
```

The fix is in [#43](https://example.org/samples/parser/pull/43), with a test."""
LOG = """\
FAILED tests/test_header.py::test_mark
  assert ['"id"', 'name'] == ['id', 'name']
1 failed, 211 passed in 48.02s"""


def all_events(now: datetime) -> list[Event]:
    return [
        comment("bo", "Bo Beispiel", QUESTION),
        comment("cela", "Cela Przykładowa", ANSWER),
        failed_build(now),
        invitation(now),
        password_reset(now),
        invoice(),
        *for_the_digest(),
    ]


def comment(actor: str, name: str, text: str) -> Event:
    """One `group` makes one thread. The `actor` is not told of their own comment."""
    issue = {"repository": REPOSITORY, "number": 42, "issue": "The first column keeps its quotes"}
    return {
        "type": "comment",
        "to": ["ada", "bo"],
        "actor": actor,
        "group": f"{REPOSITORY}#42",
        "url": f"{SITE}/{REPOSITORY}/issues/42",
        "data": issue | {"who": name, "comment": text},
        "reply_to": f"{REPOSITORY} <reply+42@example.org>",
        "headers": {"List-Id": "<parser.samples.example.org>", "X-Exampleforge-Issue": "42"},
    }


def failed_build(now: datetime) -> Event:
    return {
        "type": "build_failed",
        "to": ["ada"],
        "url": f"{SITE}/{REPOSITORY}/builds/318",
        "data": {
            "repository": REPOSITORY,
            "number": 318,
            "branch": "main",
            "commit": "9f2c1ab",
            "finished_at": now.isoformat(),
            "jobs": [
                {"name": "Lint", "failed": False, "seconds": 12},
                {"name": "Tests on Linux", "failed": False, "seconds": 41},
                {"name": "Tests on Windows", "failed": True, "seconds": 48},
            ],
            "log": LOG,
        },
    }


def invitation(now: datetime) -> Event:
    """To two addresses, and no user is made for either."""
    until = (now + timedelta(days=7)).isoformat()
    return {
        "type": "invitation",
        "to": [{"email": "guest@example.org"}, {"email": "guest.he@example.org", "language": "he"}],
        "url": f"{SITE}/teams/samples/join",
        "expires_at": until,
        "data": {"who": "Ada Example", "team": "Sample Team", "repositories": 3, "until": until},
    }


def password_reset(now: datetime) -> Event:
    """If an outage outlasts the link, the email is skipped."""
    until = (now + timedelta(minutes=30)).isoformat()
    return {
        "type": "password_reset",
        "to": ["ada"],
        "url": f"{SITE}/reset/{token_urlsafe()}",
        "expires_at": until,
        "data": {"until": until},
    }


def invoice() -> Event:
    pdf = Path(__file__).with_name("invoice.pdf").read_bytes()
    return {
        "type": "invoice",
        "to": ["ada"],
        "url": f"{SITE}/billing",
        "reply_to": "Exampleforge Billing <billing@example.org>",
        "attachments": [{"filename": "invoice-2041.pdf", "content": b64encode(pdf).decode()}],
        "data": {
            "number": "2041",
            "paid_on": "2026-12-01",
            "renews_on": "2027-12-01",
            "lines": [
                {"item": "Team seats, one year", "quantity": 12, "amount": "1152.00"},
                {"item": "Build minutes", "quantity": 16500, "amount": "82.50"},
            ],
            "total": "1234.50",
        },
    }


def for_the_digest() -> list[Event]:
    def event(kind: str, path: str, **data: object) -> Event:
        url = f"{SITE}/{REPOSITORY}/{path}"
        return {"type": kind, "to": ["ada"], "url": url, "data": data | {"repository": REPOSITORY}}

    fix, speed = "Strip the byte order mark first", "Read large files in chunks"
    notes = "- Tabs can now part columns\n- Errors give the **line number**"
    return [
        event(
            "review_requested", "pull/43", number=43, change=fix, who="Cela Przykładowa", files=2
        ),
        event("review_requested", "pull/44", number=44, change=speed, who="Dani Ejemplo", files=1),
        event("release", "releases/2.4.0", version="2.4.0", notes=notes),
    ]
