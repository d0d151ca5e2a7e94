"""Numbers, the setting, Twilio's errors and its callbacks, as tables."""

from urllib.parse import urlencode

import pytest
from pydantic_core import to_json

from channels.callbacks import Callback, OptIn, OptOut, Report
from channels.http_calls import Response
from channels.sms.account import read_account
from channels.sms.callback import read
from channels.sms.errors import refusal
from channels.sms.numbers import clean_number
from rules.errors import Invalid, Unauthorized
from tests.support.twilio_fake import SERVICE, SID, TOKEN, signature

ADA = "+48500100200"
HOOK = "https://notify.example.org/v1/channels/sms/callback"


def test_a_number_is_cleaned_or_refused_by_name():
    for typed in (" +48 500-100-200", "(+48) 500.100.200", "\u202a\uff0b48500100200\u202c"):
        assert clean_number(typed) == ADA
    assert clean_number("tel:+44 (0)20 7946 0958") == "+442079460958"
    for typed, cause in [
        ("500 100 200", "no country"),
        ("0048500100200", "no country"),
        ("(415) 555-0100", "no country"),
        ("+999 500 100 200", "no country has"),
        ("+48 500", "too few or too many"),
        ("+1 555 0100", "too few or too many"),
        ("+1 415 555 0100 x7", "no letters or extension"),
        ("+1 800 FLOWERS", "no letters"),
        (f"{ADA}, {ADA}", "one phone number"),
        ("", "one phone number"),
    ]:
        with pytest.raises(Invalid, match=cause):
            clean_number(typed)


def test_the_setting_names_a_sender_of_any_kind():
    login = f"twilio://{SID}:{TOKEN}"
    for given, sender in [
        ("+15005550006", {"From": "+15005550006"}),
        ("%2B1%20500-555-0006", {"From": "+15005550006"}),
        ("894546", {"From": "894546"}),
        ("Acme%20IT", {"From": "Acme IT"}),
        (SERVICE, {"MessagingServiceSid": SERVICE}),
    ]:
        account = read_account(f"{login}?from={given}")
        assert account.sender == sender
        assert account.url == f"https://api.twilio.com/2010-04-01/Accounts/{SID}"
    for url, cause in [
        (f"https://{SID}:{TOKEN}", "the form"),
        (f"twilio://{SID}?from=Acme", "the form"),
        (f"twilio://SK{SID[2:]}:{TOKEN}?from=Acme", "API key"),
        (login, "`from`"),
        (f"{login}?from=15005550006", "`from`"),
        (f"{login}?from=MuchTooLongAName", "`from`"),
        (f"{login}?from=Acme&to=1", "unknown option"),
        (f"{login}?from=Acme&api_url=http://example.org", "https://"),
        (f"{login}?from=Acme&api_url=https://example.org:port", "https://"),
    ]:
        with pytest.raises(Invalid, match=cause) as refused:
            read_account(url)
        assert TOKEN not in str(refused.value)


def test_errors_are_sorted_by_whose_fault_they_are():
    flags = ("bad_recipient", "permanent", "specific", "outage", "slow_down", "maybe_accepted")
    for status, codes, expected in [
        (400, (21211, 21610, 21614, 30005, 30006), "bad_recipient permanent specific"),
        (400, (21408, 21602, 21608, 21617, 30007, 30034), "permanent specific"),
        (400, (21212, 21606, None, ADA), "outage"),
        (401, (20003,), "outage"),
        (404, (20404, None), "outage"),
        (400, (30003,), "specific"),
        (400, (30001,), "slow_down"),
        (429, (20429, None), "slow_down"),
        (503, (20503, None), "outage maybe_accepted"),
        (200, (None,), "outage maybe_accepted"),
        (400, (21999,), "permanent"),
    ]:
        for code in codes:
            error = refusal(Response(status, {}, to_json({"code": code, "message": f"To {ADA}"})))
            assert " ".join(f for f in flags if getattr(error, f)) == expected, code
            assert ADA[1:] not in str(error)


def heard(fields, url=HOOK, signed_as=None, token=TOKEN):
    headers = {"x-twilio-signature": signature(signed_as or url, fields, token)}
    *news, reply = read(Callback(url, headers, {}, urlencode(fields).encode()), TOKEN)
    assert (reply.body, reply.headers) == ("<Response/>", {"Content-Type": "text/xml"})
    return news


def test_a_callback_counts_only_with_twilios_signature_over_its_url_and_fields():
    fields = {"From": ADA, "Body": "Zażółć + 1", "ToCity": ""}
    # As the RequestValidator of Twilio's SDK computes it.
    assert signature(f"{HOOK}?delivery=7", fields) == "i5nyEx5gBhBbudaVtphq1q5XTLQ="
    with_port = HOOK.replace(".org", ".org:443")
    assert heard(fields, HOOK, with_port) == heard(fields, with_port, HOOK) == []
    for forged in ({"token": "another"}, {"signed_as": f"{HOOK}?delivery=7"}):
        with pytest.raises(Unauthorized):
            heard(fields, **forged)
    for headers in (
        {},
        {"x-twilio-signature": "ż"},
        {"x-twilio-signature": signature(HOOK, {"From": ADA, "Body": "Hi"})},
    ):
        with pytest.raises(Unauthorized):
            read(Callback(HOOK, headers, {}, b"From=%2B48500100200&Body=STOP\xff"), TOKEN)


def test_stop_and_start_are_heard_in_their_spellings():
    stops = ("STOP", " Stop.\n", "stop all", "Unsubscribe", "cancel", "END", "quit", "opt-out")
    for bodies, more, news in [
        ((*stops, "REVOKE", "ARRÊT", "arrete"), {}, [OptOut(ADA)]),
        (("START", "unstop", "Yes"), {}, [OptIn(ADA)]),
        (("HELP", "", "don't stop", "the end"), {}, []),
        (("BAJA",), {"OptOutType": "STOP"}, [OptOut(ADA)]),
        (("ALTA",), {"OptOutType": "START"}, [OptIn(ADA)]),
        (("cancel",), {"OptOutType": "HELP"}, []),
    ]:
        for body in bodies:
            assert heard({"SmsStatus": "received", "From": ADA, "Body": body} | more) == news, body


def test_a_status_gives_its_fate():
    for status, code, fate in [
        *((on_the_way, "", None) for on_the_way in ("accepted", "queued", "sending", "sent")),
        ("delivered", "", "delivered"),
        ("undelivered", "30005", "bounced"),
        ("undelivered", "30006", "bounced"),
        ("undelivered", "30003", "soft_bounced"),
        ("undelivered", "30007", "failed"),
        ("undelivered", "30034", "failed"),
        ("failed", "", "failed"),
        ("failed", "21610", "suppressed"),
    ]:
        news = heard({"MessageStatus": status, "ErrorCode": code, "Body": "STOP", "From": ADA})
        assert [(type(n), n.fate) for n in news] == [(Report, fate)] * bool(fate)
        assert all(code in (n.detail or "") for n in news)
