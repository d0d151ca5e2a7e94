"""What is taken, signed and written, with no server. No request is sent from here."""

import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace
from uuid import uuid4

import pytest

from channels.letters import Letter, Notice, Person
from channels.push.callback import proof_of
from channels.push.hosts import Hosts
from channels.push.notice import MAX_BYTES, payload_of
from channels.push.subscriptions import SAMPLE, cleaned
from channels.push.vapid import Vapid, contact_of, new_key
from channels.wording.events import Button
from rules.errors import Invalid
from tests.support.push_service import claims_of

NOW = datetime(2027, 1, 5, tzinfo=UTC)
HOUR = timedelta(hours=1)
HANDLE = uuid4()
HOSTS = Hosts("push.example.org:8443, *.Push.Example.net http://127.0.0.1:8099")


def letter(handle=HANDLE, **changes):
    notice = replace(Notice(uuid4(), "comment", "", "", None, [], None, None, False), **changes)
    user = Person("ada", None, None, None, None, {}, {})
    return Letter(uuid4(), "key", "immediate", user, "en", [notice], 0, frozenset(), True, handle)


def payload(title="Title", body="", note=None, **changes):
    return payload_of(letter(**changes), title, body, note)


def test_the_browsers_services_and_those_of_the_setting_are_taken():
    for origin, browser in [
        ("https://fcm.googleapis.com", "Chrome"),
        ("https://updates.push.services.mozilla.com", "Firefox"),
        ("https://web.push.apple.com", "Safari"),
        ("https://wns2-par02p.notify.windows.com", "Edge"),
        ("https://push.example.org:8443", "Browser"),
        ("https://eu.push.example.net", "Browser"),
        ("http://127.0.0.1:8099", "Browser"),
    ]:
        service = HOSTS.service_of(f"{origin}/w/a:b_c-d?token=A%2b%3d")
        assert (service.origin, service.browser) == (origin, browser)
    assert HOSTS.service_of("https://web.push.apple.com:443/a").origin.endswith(".com")


def test_no_other_endpoint_is_taken_and_the_refusal_does_not_quote_it():
    for start in [
        "https://fcm.googleapis.com.example.org",
        "https://xfcm.googleapis.com",
        "https://a.fcm.googleapis.com",
        "https://notpush.apple.com",
        "https://push.apple.com",
        "https://.push.apple.com",
        "https://fcm.googleapis.com.",
        "https://fcm.googleapis.com@example.org",
        "https://user@fcm.googleapis.com",
        "https://example.org\\.push.apple.com",
        "https://example.org#.push.apple.com",
        "https://example.org?.push.apple.com",
        "https://example.org/.push.apple.com",
        "https://example.org%2f.push.apple.com",
        "https://fcm.googleapis.com:8443",
        "https://fcm.googleapis.com:0443",
        "https://fcm.googleapis.com/\r\nHost: example.org",
        "https://fсm.googleapis.com",
        "https://fcm。googleapis.com",
        "http://fcm.googleapis.com",
        "http://fcm.googleapis.com:443",
        " https://fcm.googleapis.com",
        "//fcm.googleapis.com",
        "https://push.example.org",
        "http://127.0.0.1:8098",
        "https://fcm.googleapis.com/" + "a" * 2048,
    ]:
        with pytest.raises(Invalid) as refused:
            HOSTS.service_of(f"{start}/private")
        assert "private" not in refused.value.detail, start


def test_a_setting_that_would_open_too_much_is_refused():
    for setting in ["*", "*.com", "*.0.0.1", "http://example.org", "a.org/path", "a.org:70000"]:
        with pytest.raises(Invalid):
            Hosts(setting)


def test_a_subscription_that_could_not_be_sent_to_is_refused():
    keys = SAMPLE["keys"]
    for change, says in [
        ({"endpoint": 7}, "needs `endpoint`"),
        ({"keys": None}, "needs `endpoint`"),
        ({"keys": keys | {"auth": "short"}}, "16 bytes"),
        ({"keys": keys | {"auth": "é" * 22}}, "16 bytes"),
        ({"keys": {"auth": keys["auth"]}}, "65 bytes"),
        ({"keys": keys | {"p256dh": "B" * 87}}, "no point"),
        ({"label": "a\nb"}, "one line"),
        ({"user": "bo"}, "no fields but"),
    ]:
        with pytest.raises(Invalid, match=says):
            cleaned(SAMPLE | change, HOSTS)
    padded = SAMPLE | {"keys": keys | {"auth": keys["auth"] + "=="}}
    assert cleaned(padded, HOSTS) == cleaned(SAMPLE, HOSTS)


def test_a_token_names_its_service_and_is_renewed_in_time_but_not_each_hour():
    vapid, origin, now = Vapid(new_key(), "mailto:a@example.org"), "https://a.example:8443", 1e9
    first = vapid.authorization(origin, now)

    assert claims_of(first) == (
        vapid.public_key,
        {"aud": origin, "exp": now + 12 * 3600, "sub": "mailto:a@example.org"},
    )
    assert vapid.authorization(origin, now + 2 * 3600) == first
    assert claims_of(vapid.authorization("https://b.example", now))[1]["aud"] == "https://b.example"
    assert claims_of(vapid.authorization(origin, now + 7 * 3600))[1]["exp"] == now + 19 * 3600
    for url, contact in [
        ("https://example.org/tocsin", "https://example.org"),
        ("https://localhost", "mailto:a@example.org"),
        ("http://localhost:8000", "mailto:a@example.org"),
    ]:
        assert (
            contact_of(SimpleNamespace(public_url=url, email_from="A <a@example.org>")) == contact
        )


@pytest.mark.parametrize("sign", ["a", "ż", "語", "😀", '"', "\x01", "\ud800"], ids=ascii)
def test_a_notice_fits_and_fills_one_message_in_any_script(sign):
    url = "https://example.org/" + "a" * 2000
    links = [Button(f"l{n}", "Link", "secondary", url) for n in range(3)]
    buttons = [Button("yes", "Yes", "primary"), *links]
    for more in ({}, {"url": url, "buttons": buttons, "answer_url": "https://example.org/answer"}):
        id_ = uuid4()
        sent = payload(sign * 5000, sign * 5000, "By Friday", **more).plaintext(
            id_, proof_of("", id_)
        )
        notice = json.loads(sent)["tocsin"]

        assert MAX_BYTES - 40 < len(sent) <= MAX_BYTES
        assert notice["title"].endswith("…") and notice["body"].endswith("…\nBy Friday")
    assert (notice["url"], [button["id"] for button in notice["buttons"]]) == (url, ["yes"])


def test_only_a_groups_notices_share_a_tag():
    question = {"group": "7", "answer_url": "https://example.org"}
    apart = [{}, {}, {"group": "7"}, {"group": "8"}, {"group": "7", "type": "other"}]
    apart += [question, question, {"group": "7", "handle": uuid4()}]
    tags = [payload(**each).notice["tag"] for each in apart]

    assert len(set(tags)) == len(apart)
    assert payload(group="7").notice["tag"] == tags[2]


def test_a_service_keeps_a_notice_until_it_is_out_of_date():
    for times, hours in [
        ({}, 71),
        ({"expires_at": NOW + 2 * HOUR}, 2),
        ({"expires_at": NOW + 9 * HOUR, "deadline": NOW + 5 * HOUR}, 5),
        ({"expires_at": NOW - HOUR}, 0),
        ({"deadline": NOW - HOUR}, 71),
        ({"deadline": NOW + 9000 * HOUR}, 28 * 24),
    ]:
        assert payload(**times).seconds_left(NOW - HOUR, NOW) == hours * 3600, times
