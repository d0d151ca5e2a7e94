"""10,000 emails with a layout, Markdown and data for each, beside django-post_office."""

import time
from statistics import median
from typing import Any

from bench.mail import smtp_sink
from bench.post_office import post_office_rate
from bench.rig import Figure, Rig

EMAILS = 10_000
ROUNDS = 3

_RULES = "".join(f".s{n} {{ color: #33{n:02}55; padding: {n}px 8px }}\n" for n in range(22))
_ROWS = "".join(
    f'<tr><td class="s{n % 22}"><a href="https://example.org/{n}">Section {n}</a></td></tr>\n'
    for n in range(125)
)
LAYOUT = (
    "<html><head><style>p { color: #222 } .button { border-radius: 0 }\n"
    + _RULES
    + "</style></head>"
    "<body><h2>{{ brand.name }}</h2>{{ content }}<table>"
    + _ROWS
    + "</table>{{ footer }}</body></html>"
)
BODY = """Hi **{{ user.name }}**,

Your *{{ plan }}* plan renews on {{ DUE }}. This is what you have:

- {{ seats }} seats, which you can [change]({{ url }})
- Priority support, by email and by phone
- A year of history for every project

| item | amount |
| --- | ---: |
| {{ plan }} | {{ TOTAL }} |

> You need do nothing. We charge the card that you gave us, and send the invoice a day later.
"""


def _type(**expressions: str) -> dict[str, Any]:
    body = BODY.replace("DUE", expressions["due"]).replace("TOTAL", expressions["total"])
    template = {"title": "Your {{ plan }} plan renews", "body": body}
    return {"templates": {"en": template}, "format": "markdown", "email": True}


def _event(to: list[Any]) -> dict[str, Any]:
    return {"type": "renewal", "to": to, "data": {"plan": "Team"}, "url": "https://example.org/1"}


async def _tocsin(rig: Rig) -> tuple[float, dict[str, str]]:
    """Its rate, and the same email as a template for the peer."""
    with smtp_sink(rig) as sink:
        async with rig.installation(email_url=sink.url) as tocsin:
            await tocsin.call("PUT", "/v1/layouts/default", {"html": LAYOUT})
            spec = _type(due="due | date", total="total | currency('EUR')")
            await tocsin.call("PUT", "/v1/types/renewal", spec)
            to = [
                {
                    "id": user,
                    "data": {"seats": n, "total": n * 9.5, "due": f"2027-01-{n % 28 + 1:02}"},
                }
                for n, user in enumerate(await tocsin.add_users(EMAILS))
            ]
            began = time.perf_counter()
            await tocsin.call("POST", "/v1/notifications", _event(to))
            await sink.count(EMAILS)
            rate = EMAILS / (time.perf_counter() - began)

            # Values stay text, so these come out as the tags of a Django template.
            tags = {name: f"{{{{ {name} }}}}" for name in ("seats", "total", "due")}
            peer = {"id": "peer", "email": "peer@example.org", "name": "{{ name }}", "data": tags}
            await tocsin.call("PUT", "/v1/types/renewal", _type(due="due", total="total"))
            await tocsin.call("POST", "/v1/notifications", _event([peer]))
            await sink.count(EMAILS + 1)
            return rate, await tocsin.sql(
                "SELECT to_json(m) FROM (SELECT subject, text AS content, html AS html_content"
                " FROM messages WHERE recipient = 'peer@example.org') m"
            )


async def measure(rig: Rig) -> list[Figure]:
    rounds = []
    for _ in range(ROUNDS):
        rate, template = await _tocsin(rig)
        rounds.append((rate, await post_office_rate(rig, EMAILS, template=template)))
    ours, theirs = (median(rates) for rates in zip(*rounds, strict=True))
    detail = (
        f"{ours:.0f} emails a second against {theirs:.0f}; medians of {ROUNDS} rounds; the"
        f" layout is {len(LAYOUT):,} characters, and an email {len(template['html_content']):,}"
    )
    name = "10,000 branded emails beside django-post_office"
    return [Figure(name, ours / theirs, "times its rate", detail, at_least=1.5)]
