"""A type that an earlier release accepted must open, whatever is asked of new ones today."""

import json

import pytest

from models.events.types import parse_spec
from rules.types import TypeSpec

EVERY_FIELD = {
    "name": {"en": "Comments"},
    "category": {"en": "Threads"},
    "description": "Someone replies.",
    "listed": False,
    "offer_mute": True,
    "templates": {
        "en": {"title": "{{ who }} replied", "body": "Hi"},
        "de": {"title": "A", "subject": "B", "button": "C", "channels": {"email": {"html": "D"}}},
    },
    "format": "markdown",
    "layout": "plain",
    "transactional": False,
    "email": True,
    "inbox": False,
    "default_mode": "weekly",
    "mandatory": True,
    "urgent": True,
    "access_url": "https://example.org/access",
    "route": [{"channel": "toast"}, {"channel": "email", "after": "PT1H", "unless": "seen"}],
    "actions": [
        {"id": "yes", "label": {"en": "Yes"}, "style": "secondary"},
        {"id": "later", "label": "Later", "snooze": "PT4H"},
        {"id": "diff", "label": "Changes", "url": "{{ url }}/files"},
    ],
    "max_snoozes": 2,
    "acknowledge": {"within": "P2D", "remind_every": "P1D"},
    "group_window": "PT5M",
    "channels": {"sms": {"max_segments": 2}},
    "public_data": ["thread"],
    "sample": {"who": "Bo", "order": {"id": 7}},
}


@pytest.mark.parametrize("given", [EVERY_FIELD, {"templates": EVERY_FIELD["templates"]}])
def test_a_type_is_read_back_as_it_was_saved(given):
    assert EVERY_FIELD.keys() == TypeSpec.model_fields.keys()
    spec = TypeSpec.model_validate(given)
    # Unlike ==, this tells an enum's member from its text.
    assert repr(parse_spec(spec.model_dump_json())) == repr(spec)


async def test_a_stored_type_that_would_now_be_refused_is_listed_and_delivered(forum):
    [(spec,)] = await forum.sql("SELECT spec FROM type_versions")
    spec["templates"]["Elvish"] = {"title": "{{ who }} pent", "body": ""}
    spec |= {
        "name": "N" * 300,
        "actions": [{"id": "same", "label": "Same", "style": "primary"}] * 2,
        "removed_since": True,
    }
    del spec["urgent"]
    await forum.sql("UPDATE type_versions SET spec = %(spec)s", spec=json.dumps(spec))

    await forum.notify()

    [mail] = await forum.wait_for_mail()
    [item] = await forum.wait_for_inbox()
    assert mail.subject == item["title"] == "Bo replied"
    [listed] = await forum.items("/v1/types")
    assert listed == await forum.get("/v1/types/comment")
    assert (listed["name"], listed["urgent"]) == (spec["name"], False)
