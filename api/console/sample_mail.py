"""The email and the digest that a brand or a layout is previewed with."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from activities.services import Services
from api.console.forms import Fields
from api.console.preview import DIGEST, Dress, Pane, Preview
from api.console.samples import SAMPLE_URL
from rules.content import SampleReader
from rules.events import Event
from rules.ids import new_id
from rules.types import BuiltIn, TypeSpec

_SAMPLES = (
    (
        "Bo commented on your report",
        f"The figures for **March** are in [the new draft]({SAMPLE_URL}).\n\n"
        "> Could you check the totals before Friday?\n\n"
        "- Sales are up\n- Costs are in `costs.csv`",
    ),
    ("Your export is ready", "It can be downloaded for seven days."),
    ("Cy joined your team", ""),
)


def sample_of(
    app: Services, fields: Fields, dress: Dress | None, now: datetime, digest_note: str = ""
) -> dict[str, Any]:
    """The preview's part of a page. It can be had in each language that has a footer."""
    footers = dict(dress.brand.footers) if dress else {}
    languages = list(dict.fromkeys([app.settings.default_language, *footers])) if dress else []
    chosen = fields.among("language", languages)
    panes: dict[str, Pane] = {}
    if dress:
        preview = Preview(app, dress, SampleReader(chosen))
        events = [_sample_event(title, body, chosen, now) for title, body in _SAMPLES]
        panes[BuiltIn.EMAIL] = preview.pane(BuiltIn.EMAIL, events[0])
        panes[DIGEST] = replace(preview.digest(events), note=digest_note)
    return {"panes": panes, "languages": languages, "chosen": chosen}


def _sample_event(title: str, body: str, language: str, now: datetime) -> Event:
    templates = {language: {"title": title, "body": body}}
    spec = TypeSpec.model_validate({"templates": templates, "format": "markdown", "email": True})
    return Event(new_id(), "sample", spec, {}, SAMPLE_URL, None, None, now, None)
