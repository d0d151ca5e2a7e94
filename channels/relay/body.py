"""What the owner's service is sent. Programs rely on each name here: see docs/relay.md."""

from dataclasses import asdict
from datetime import UTC
from typing import Any

from channels.letters import Letter
from rules.tenants import naming


def body_of(letter: Letter, title: str, body: str) -> dict[str, Any]:
    user, notice = letter.user, next(iter(letter.notices), None)
    deadline = notice.deadline if notice else None
    return {
        "type": "message" if notice else "test",
        "id": str(letter.id),
        **naming(letter.tenant),
        "user": {
            "id": user.id,
            "name": user.name,
            "addresses": dict(user.addresses),
            "data": dict(user.data),
        },
        "notification": {"id": str(notice.id), "type": notice.type} if notice else None,
        "text": {
            "language": letter.language,
            "title": title,
            "body": body,
            "url": notice.url if notice else None,
            "buttons": [asdict(button) for button in (notice.buttons if notice else ())],
            "answer_url": notice.answer_url if notice else None,
            "deadline": f"{deadline.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" if deadline else None,
            "reminder": notice.reminder if notice else False,
        },
    }
