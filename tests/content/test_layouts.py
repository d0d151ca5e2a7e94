from datetime import date
from uuid import uuid4

import css_inline
import pytest

from channels.email.compose import Entry, Links, Look, digest_email, single_email
from channels.email.frames import built_in_source, check_layout
from rules.brand import Brand, Layout, LayoutFields
from rules.colors import ENOUGH_CONTRAST, contrast, ink_on, readable
from rules.errors import Invalid
from rules.modes import EmailMode
from tests.support.receiver import Receiver
from tests.support.words import Page, words_of

LINKS = Links("https://n.example/settings", "https://n.example/unsubscribe")
BRAND = Brand('A & "B"', "https://app.example/logo.png", "#ffd400", (("en", "1 Road\n<Town>"),))
HTML = """<html><head><title>{{ subject }}</title><style>
main p { color: teal } .c a { color: red } .button { background: black } .code { font-size: 30px }
footer a { color: white } @media (max-width: 400px) { main { padding: 0 } }
</style></head><body>
<table>{% if brand.logo_url %}<tr><td>{{ brand.name }}</td></tr>{% endif %}</table>
<main class="c">{{ content }}</main><footer>{{ footer }}</footer></body></html>"""
MJML = """<mjml><mj-head><mj-style>p { color: teal }</mj-style></mj-head>
<mj-body><mj-section><mj-column>
<mj-image src="{{ brand.logo_url }}" />
<mj-text>{{ content }}</mj-text><mj-text>{{ footer }}</mj-text>
</mj-column></mj-section></mj-body></mjml>"""


def layout(source):
    return Layout(uuid4(), source, source.startswith("<mjml"))


def email(look, template=None, name="Bo", **event):
    template = template or {"body": "Hi **{{ name }}**"}
    words = words_of(
        template, {"name": name}, format="markdown", url="https://app.example/1", **event
    )
    return single_email(Entry(words, "https://app.example/1"), LINKS, "en", look)


def test_the_built_in_layout_wears_the_brand_and_is_itself_a_layout_that_can_be_saved():
    sent = email(Look(BRAND))
    page = Page(sent.html)

    [logo] = [given for tag, given in page.elements if tag == "img"]
    assert (logo["src"], logo["alt"]) == (BRAND.logo_url, BRAND.name)
    [button] = [given for _, given in page.elements if given.get("class") == "button"]
    assert "background:#ffd400" in button["style"]
    assert "color:#000000" in button["style"]
    assert "1 Road\n<Town>" in page.text
    assert '-- \nA & "B"\n1 Road\n<Town>\nManage' in sent.text
    check_layout(layout(built_in_source()), BRAND, "en")


@pytest.mark.parametrize("color", ["#ffffff", "#000000", "#ffd400", "#777777", "#2459d6"])
def test_any_brand_colour_can_be_read(color):
    assert contrast(ink_on(color), color) >= ENOUGH_CONTRAST
    for background in ("#ffffff", "#1f2227"):
        assert contrast(readable(color, background), background) >= ENOUGH_CONTRAST


def test_a_layouts_css_reaches_the_message_and_is_inlined_once(monkeypatch):
    look, calls, inline = Look(BRAND, layout(HTML)), [], css_inline.inline
    monkeypatch.setattr(css_inline, "inline", lambda *a, **k: calls.append(1) or inline(*a, **k))
    own_html = {
        "channels": {"email": {"html": '<html><body><div class="code">{{ name }}</div></body>'}}
    }

    first, with_html = email(look), email(look, own_html)
    for_the_first = len(calls)
    later = [email(look, template, f"u{n}") for n in range(5) for template in (None, own_html)]

    assert len(calls) == for_the_first
    assert "u4" in later[-1].html
    page = Page(first.html)
    assert "color:teal" in page.style_of("p")
    assert "color:white" in page.style_of("a")
    [button] = [g["style"].replace(" ", "") for _, g in page.elements if g.get("class") == "button"]
    assert "background:black" in button
    assert button.endswith(";color:#000000")
    assert "@media (max-width: 400px)" in first.html
    assert '<td>A &amp; "B"</td>' in first.html
    assert page.links == ["https://app.example/1", LINKS.preferences, LINKS.unsubscribe]
    assert '<div class="code" style="font-size: 30px;">Bo</div>' in with_html.html
    assert with_html.text.startswith("Bo\n\nView: https://app.example/1\n")


def test_mjml_holds_a_message_that_runs_right_to_left():
    sent = email(Look(BRAND, layout(MJML)), {"body": "שלום {{ name }}"}, language="he")
    assert "color:teal" in Page(sent.html).style_of("p")
    assert '<div dir="rtl" style="text-align:right' in sent.html
    assert BRAND.logo_url in sent.html
    assert "fonts.googleapis" not in sent.html


def test_a_latin_line_in_a_right_to_left_entry_of_a_digest_keeps_its_direction():
    words = words_of({"body": "Bo כתב:\n{{ text }}"}, {"text": "Good <b>!"}, language="he")
    entries, monday = [Entry(words, None)], date(2026, 10, 5)
    sent = digest_email(entries, 0, EmailMode.DAILY, monday, LINKS, "en", Look(BRAND))
    assert 'Bo כתב:<br>\n<span dir="ltr">Good &lt;b&gt;!</span>' in sent.html


async def test_on_a_phone_nothing_widens_the_email_and_no_amount_is_split(browser):
    def table(*cells):
        return f"|{'a|' * len(cells)}\n|{'-|' * len(cells)}\n|{'|'.join(cells)}|\n\n"

    logo = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='2000' height='100'/>"
    wide = table(*["1,234,567"] * 9) + f"```\n{'x' * 200}\n```"
    invoice = table("Seats for the whole team, one year", "12", "**€1,152.00**")
    async with await browser.new_context(viewport={"width": 360, "height": 640}) as context:
        page = await context.new_page()

        await page.set_content(email(Look(Brand("Acme", logo)), {"body": wide}).html)
        assert await page.evaluate("document.documentElement.scrollWidth") == 360
        box = await page.locator("img").bounding_box()
        assert box["width"] / box["height"] == pytest.approx(20, rel=0.05)

        await page.set_content(
            email(Look(Brand("Acme", logo), layout(MJML)), {"body": invoice}).html
        )
        assert await page.locator("strong").evaluate("e => e.getClientRects().length") == 1


BOTH = "{{ content }}{{ footer }}"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("{{ content }}", "footer"),
        ("{{ footer }}", "content"),
        ("{{ content }}<!-- {{ footer }} -->", "footer"),
        ('{{ content }}<a title="{{ footer }}">', "footer"),
        ("{{ content }}{% if brand.logo_url %}{{ footer }}{% endif %}", "footer"),
        (BOTH + "{{ user.name }}", "'user' is undefined"),
        (BOTH + "{% if %}", "line 1"),
        (BOTH + "<![ if !mso ]>", "cannot be read"),
        (BOTH + "{{ subject | urlencode }}", "only be printed"),
        (BOTH + "<style>@media print{#a{color:red}}</style>", "with a space"),
        (f"<mjml><mj-body><mj-raw>{BOTH}</mj-raw><mj-buton /></mj-body></mjml>", "mj-buton"),
        (BOTH + "{% include 'a' %}", "not allowed"),
        (BOTH + "{{ 'x' * 99999999 }}", "too much work"),
        (BOTH + "<div>" * 15_000, "nested"),
        (BOTH + "<p>Small print.</p>" * 4500, "Gmail"),
        (BOTH + " " * 100_000, "longer than"),
        (f"<mjml><mj-body><mj-text>{BOTH}</mj-body></mjml>", "not valid MJML"),
        (
            f'<mjml><mj-body><mj-include path="a" /><mj-raw>{BOTH}</mj-raw></mj-body></mjml>',
            "MJML",
        ),
    ],
    ids=range(18),
)
def test_a_broken_layout_is_refused(source, cause):
    with pytest.raises(ValueError, match=cause):
        LayoutFields(**{"mjml" if source.startswith("<mjml") else "html": source})
        check_layout(layout(source), BRAND, "en")


def test_a_layout_that_fails_for_one_language_loses_no_email():
    source = BOTH + "{% if language == 'de' %}{{ missing }}{% endif %}"
    check_layout(layout(source), BRAND, "en")
    assert 'class="card"' in email(Look(BRAND, layout(source)), language="de").html
    with pytest.raises(Invalid):
        check_layout(layout(source), BRAND, "de")


async def test_brand_and_layouts_through_the_api(forum, tmp_path):
    await forum.add_type("daily", default_mode="daily")
    await forum.call("PUT", "/v1/brand", {"name": "Acme", "from": "Acme, Inc. <hi@acme.example>"})
    footer = {"en": "1 Road", "de": "Weg 1"}
    brand = await forum.call("PUT", "/v1/brand", {"color": "#0A7", "footer": footer})
    assert brand == {
        **{"name": "Acme", "logo_url": None, "color": "#00aa77", "footer": footer},
        **{"from": '"Acme, Inc." <hi@acme.example>', "reply_to": None},
    }
    assert await forum.call("PUT", "/v1/brand", brand) == brand
    (tmp_path / "a.css").write_text("p { color: olive }")
    async with Receiver() as site:
        sheets = f'<link rel="stylesheet" href="{site.url}"><style>@import url({site.url});</style>'
        sheets += f'<link rel="stylesheet" href="{tmp_path}/a.css">'
        await forum.call("PUT", "/v1/layouts/default", {"html": f"{sheets}FIRST {BOTH}"})
        await forum.call("PUT", "/v1/layouts/own", {"mjml": MJML})
        await forum.add_type("own", layout="own")
        await forum.stop_worker()
        for key in ("comment", "own", "daily"):
            await forum.notify(key, data={"who": key})
        await forum.call("PUT", "/v1/layouts/default", {"html": f"SECOND {BOTH}"})
        await forum.start_worker()
        await forum.wait_for_mail(2)
        await forum.skip_to((await forum.wait_for_digest())["due_at"])
        mail = {message.subject.split()[0]: message for message in await forum.wait_for_mail(3)}
        assert not site.requests

    assert "FIRST" in mail["comment"].html
    assert "olive" not in mail["comment"].html
    assert "mj-column" in mail["own"].html
    assert "SECOND" in mail["Your"].html
    assert {(m.sender, "1 Road" in m.html) for m in mail.values()} == {("hi@acme.example", True)}

    for method, path, body, status, field in [
        ("PUT", "/v1/brand", {"color": "red;x"}, 422, "color"),
        ("PUT", "/v1/brand", {"from": "a@example.org\r\nBcc: b@example.org"}, 422, "from"),
        ("PUT", "/v1/brand", {"logo_url": "javascript:a"}, 422, "logo_url"),
        ("PUT", "/v1/layouts/own", {"html": "{{ content }}"}, 422, "html"),
        ("PUT", "/v1/layouts/own", {"mjml": "<p>" + BOTH}, 422, "mjml"),
        (
            "PUT",
            "/v1/types/t",
            {"templates": {"en": {"title": "a"}}, "layout": "no"},
            422,
            "layout",
        ),
        ("DELETE", "/v1/layouts/own", None, 409, "key"),
    ]:
        reply = await forum.api.request(method, path, json=body)
        assert (reply.status_code, reply.json()["errors"][0]["field"]) == (status, field)
    await forum.call("DELETE", "/v1/layouts/default")
    assert await forum.items("/v1/layouts") == [{"key": "own", "html": None, "mjml": MJML}]
    assert (await forum.call("PUT", "/v1/brand", {"name": None}))["name"] == "Tocsin"
