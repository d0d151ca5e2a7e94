"""An action with a `url` is a link wherever it is shown, and never an answer."""

from html import escape

import pytest

from rules.types import TypeSpec
from tests.support.caller import COMMENT
from tests.support.laptop import Laptop
from tests.support.links import link_in, mail_digest

DIFF = {"id": "diff", "label": "Changes", "url": "https://example.org/{{ n }}?by={{ who }}&x=1"}
LOG = {"id": "log", "label": "Log", "url": "{{ log | default('') }}", "style": "secondary"}
HOME = {"id": "home", "label": "Home", "url": "{{ user.data.home }}/me"}
DATA = {"who": "Bo & Cy", "n": 7}
URL = "https://example.org/7?by=Bo%20%26%20Cy&x=1"
HREF = f'href="{escape(URL)}"'


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ({"actions": [DIFF | {"url": "javascript:go({{ n }})"}]}, "must start with https"),
        ({"actions": [DIFF | {"url": "/pulls/{{ n }}"}]}, "must start with https"),
        ({"actions": [DIFF | {"url": ""}]}, "must start with https"),
        ({"actions": [DIFF | {"snooze": "PT1H"}]}, "not both"),
        ({"actions": [DIFF, {"id": "later", "label": "Later", "snooze": "PT1H"}]}, "no answer"),
        ({"actions": [DIFF, {"id": "diff", "label": "Yes"}]}, "same id"),
        ({"actions": [DIFF | {"id": id_} for id_ in "abcd"], "acknowledge": True}, "more than 4"),
        ({"transactional": True, "public_data": ["code"]}, "never shown"),
    ],
)
def test_a_type_whose_buttons_could_not_work_is_refused(spec, cause):
    with pytest.raises(ValueError, match=cause):
        TypeSpec(templates=COMMENT, **spec)


async def test_a_link_is_one_on_every_channel_and_page(relayed, relay):
    stack, route = relayed, [{"channel": name} for name in ("inbox", "email", "relay", "toast")]
    await stack.add_user(data={"home": "javascript:"})
    laptop = await Laptop.enrol(stack, owner="ada")
    await stack.add_type(route=route, actions=[DIFF, LOG, HOME], acknowledge=True)
    for to, field in [(["ada"], "data"), ([{"id": "ada", "data": {"log": "ftp://a"}}], "to.0")]:
        event = {"type": "comment", "to": to, "data": DATA | {"log": "javascript:go()"}}
        refusal = (await stack.api.post("/v1/notifications", json=event)).json()["detail"]
        assert refusal.startswith(field) and "action log gives no http" in refusal

    await stack.notify(data=DATA)

    [item], [mail] = await stack.wait_for_inbox(), await stack.wait_for_mail()
    [relayed_message] = await relay.wait_for()
    assert item["actions"] == relayed_message.event["text"]["buttons"]
    assert [(b["id"], b["url"]) for b in item["actions"]] == [("diff", URL), ("acknowledge", None)]
    assert HREF in mail.html and f"Changes: {URL}" in mail.text
    toast = await laptop.run()
    for page in (link_in(mail, "confirm"), laptop.page_url(toast)):
        html = (await stack.api.get(page)).text
        assert HREF in html and '"diff"' not in html
    for refusal in (
        await stack.api.post(link_in(mail, "confirm"), data={"action": "diff"}),
        await stack.api.post(f"/v1/users/ada/inbox/{item['id']}/actions", json={"action": "diff"}),
        await laptop.press(toast, "diff"),
    ):
        assert refusal.status_code == 422


async def test_links_alone_ask_nothing_so_their_events_fold_and_wait_for_a_digest(forum):
    await forum.add_type(actions=[DIFF], default_mode="daily")
    await forum.add_type("reset", actions=[DIFF], transactional=True, inbox=True)
    await forum.notify("reset", data=DATA)
    [secret] = await forum.wait_for_mail()
    for n in (6, 7):
        await forum.notify(data=DATA | {"n": n}, group="pull")

    digest = await mail_digest(forum, 2)

    for mail in (secret, digest):
        assert HREF in mail.html and f"Changes: {URL}" in mail.text and "/confirm" not in mail.text
    group, hidden = await forum.wait_for_inbox(count=2)
    assert (group["count"], group["actions"][0]["url"], hidden["actions"]) == (2, URL, [])
