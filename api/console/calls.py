"""The call that posts an event, as a shell and as Python take it."""

import json
import shlex
from typing import Any

from api.console.samples import sample_deadline
from rules.events import Event

_PYTHON = """\
from tocsin_client import Tocsin

with Tocsin({url!r}) as tocsin:
    tocsin.notify(
{arguments}    )"""
_CURL = """\
curl {url} \\
  -H "Authorization: Bearer $TOCSIN_API_KEY" \\
  -H 'Content-Type: application/json' \\
  -d {body}"""


def calls_for(event: Event, public_url: str) -> dict[str, str]:
    spec = event.spec
    body: dict[str, Any] = {
        "type": event.type,
        "to": [{"email": "ada@example.org"} if spec.transactional and spec.email else "USER_ID"],
        "data": {name: value for name, value in event.data.items() if name != "user"},
        "url": event.url,
    }
    if deadline := sample_deadline(spec, event.starts_at):
        body["deadline"] = deadline.isoformat(timespec="seconds")
    url = shlex.quote(f"{public_url}/v1/notifications")
    arguments = "".join(f"        {name}={_literal(value)},\n" for name, value in body.items())
    fields = (f'    "{name}": {json.dumps(body[name], ensure_ascii=False)}' for name in body)
    return {
        "curl": _CURL.format(url=url, body=shlex.quote("{\n" + ",\n".join(fields) + "\n  }")),
        "Python": _PYTHON.format(url=public_url, arguments=arguments),
    }


def _literal(value: Any) -> str:
    if not (value and isinstance(value, dict)):
        return repr(value)
    items = "".join(f"            {key!r}: {each!r},\n" for key, each in value.items())
    return f"{{\n{items}        }}"
