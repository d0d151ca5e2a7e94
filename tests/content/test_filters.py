import pytest

from rules.content import SampleReader
from rules.errors import Invalid
from rules.recipients import read_audience
from rules.trials import try_templates
from tests.support.words import DEFAULTS, an_event, words_of

LATE = "2026-03-28T23:30:00Z"


@pytest.mark.parametrize(
    ("reader", "zone", "source", "value", "text"),
    [
        ("en", None, "currency('EUR')", -0.001, "€0.00"),
        ("en", None, "plural(one='# day', other='# days')", 1.0, "1 day"),
        ("en-GB", None, "time", "14:30:05.25", "14:30"),
        ("en", "UTC", "date", LATE, "Mar 28, 2026"),
        ("de", "Europe/Berlin", "date('long')", LATE, "29. März 2026"),
        ("en-GB", "America/Lima", "date('EEE d MMM')", "2026-03-28", "Sat 28 Mar"),
        ("ja", "Asia/Tokyo", "datetime", LATE, "2026/03/29 8:30"),
        ("en-GB", "Asia/Kolkata", "time", 1774740600, "05:00"),
        ("de", None, "time", LATE, "00:30"),
        ("en-GB", "UTC", "time", "14:30", "14:30"),
        ("en-GB", "Europe/London", "time('HH:mm zzz')", "2026-07-01T12:00:00+02:00", "11:00 BST"),
        ("de", None, "number", 1234567.891, "1.234.567,891"),
        ("en-IN", None, "number(2)", "1234567.005", "12,34,567.01"),
        ("en", None, "number(0)", 2.5, "3"),
        ("fr", None, "currency('eur')", 1234.5, "1 234,50 €"),
        ("en", None, "currency('JPY')", 1234.5, "¥1,235"),
        ("en", None, "currency('USD')", -0.125, "-$0.13"),
        ("de-BR", None, "number", 1000.5, "1.000,5"),
        ("en", None, "plural(one='# reply', other='# replies')", 1200, "1,200 replies"),
        ("ja", None, "plural(one='reply', other='replies')", 1, "reply"),
        ("en", None, "plural(zero='none', other='some')", 0, "none"),
        ("en", None, "date", None, ""),
    ],
)
def test_in_the_readers_language_and_zone(reader, zone, source, value, text):
    reader = SampleReader(reader, time_zone=zone)
    body = words_of({"body": f"{{{{ v | {source} }}}}"}, {"v": value}, reader=reader).body
    assert body.replace("\u202f", " ").replace("\xa0", " ") == text


@pytest.mark.parametrize(
    ("count", "form"), [(1, "plik"), (3, "pliki"), (12, "plików"), (1.5, "pliku"), (50.0, "plików")]
)
def test_plural_forms_are_those_of_the_templates_language(count, form):
    body = "{{ n | plural(one='plik', few='pliki', many='plików', other='pliku') }}"
    assert words_of({"body": body}, {"n": count}, language="pl").body == form


@pytest.mark.parametrize(
    ("source", "value", "field", "cause"),
    [
        ("order.due | date", "next SECRET", "data.order.due", "not a date"),
        ("data.order.due | date", "2026-02-30", "data.order.due", "no day"),
        ("order.due | time", "2026-03-28T10:00", "data.order.due", "no offset"),
        ("order.due | datetime", 1774740600000, "data.order.due", "not a date"),
        ("order.due | date", True, "data.order.due", "not a date"),
        ("order.due | number", "1,5", "data.order.due", "not a number"),
        ("order.due | currency('EUR')", "NaN", "data.order.due", "not a number"),
        ("order.due | number", "1e999999", "data.order.due", "digits"),
        ("order.due | currency('EURO')", 1, "data", "ISO 4217"),
        ("order.due | date('%Y')", LATE, "data", "CLDR pattern"),
        ("order.due | plural(one='a')", 1, "data", "takes `other`"),
        ("order.due | date('YYYY-MM-DD')", LATE, "data", "the year is y"),
        ("order.due | date('d MMM HH:mm')", LATE, "data", "use the filter datetime"),
        ("order.due | time('HH:mm zzzz')", "14:30", "data", "no zone"),
        ("order.nothing | date", 1, "data", "order.nothing"),
    ],
)
def test_what_a_filter_cannot_read_refuses_the_event_by_name(source, value, field, cause):
    event = an_event({"subject": f"{{{{ {source} }}}}"}, {"order": {"due": value}})
    with pytest.raises(Invalid, match=cause) as refused:
        try_templates(event, DEFAULTS)
    assert refused.value.field == field
    assert "SECRET" not in refused.value.detail


def own(n, **data):
    return {"id": f"u{n}", "data": data}


@pytest.mark.parametrize(
    ("to", "field"),
    [
        ([own(0, due=LATE), own(1, due=LATE)], None),
        ([own(0, due=LATE), own(1, due="soon")], "to.1.data.due"),
        ([own(0, due=LATE), own(1, other=1)], "to.1.data"),
        ([own(0, due=LATE), "u1"], "data"),
        ([own(0, due=LATE), own(0, due=LATE), "u0"], None),
        ([own(0, due=LATE), own(0, due="2027-01-01")], "to.1"),
        ([{"id": "u0", "email": "nobody"}], "to.0.email"),
        ([{"id": "u0", "time_zone": "Mars"}], "to.0.time_zone"),
        ([{"id": "u0", "emial": "a@example.org"}], "to.0.emial"),
        ([{"email": "a@example.org"}], "to.0.id"),
    ],
)
def test_each_recipients_own_data_is_tried(to, field):
    event = an_event({"body": "{{ due | date }}"})
    try:
        try_templates(event, DEFAULTS, read_audience(to, event.spec))
    except Invalid as refused:
        assert refused.field == field
    else:
        assert field is None
