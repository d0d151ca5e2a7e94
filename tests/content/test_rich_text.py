import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from channels.email.compose import Entry, Links, Look, single_email
from rules.brand import Brand
from rules.errors import Invalid
from rules.trials import check_html
from tests.support.words import Page, an_event, words_of

URL = "https://app.example/1"
TRAPS = [
    *(
        "*a*",
        "**",
        "_",
        "`",
        "```\n",
        "~~",
        "# ",
        "\n# ",
        "\n\n",
        "\n- ",
        "\n1. ",
        "\n> ",
        "\n---\n",
    ),
    *(
        "\n===",
        "|",
        "\\",
        "[",
        "]",
        "](",
        ")",
        "[a](https://evil.example)",
        "![a](https://evil.example/i)",
    ),
    *("https://evil.example", "<https://evil.example>", "www.evil.example", "a@evil.example"),
    *(
        "<b>",
        "</p>",
        "<script>alert(1)</script>",
        '<img src="https://evil.example/i">',
        "<!--",
        "-->",
    ),
    *(
        '"',
        "'",
        "&lt;",
        "&#60;",
        "javascript:alert(1)",
        "[a](javascript:alert(1))",
        "[a](data:text/html,a)",
    ),
    *("[a](JaVa\tScRiPt:a)", "[a](&#106;avascript:a)", "[a]: https://evil.example", "[a](/b)"),
    *("\r\nBcc: eve@example.org", "\ufdd00\ufdd1", "\u202e", "שלום", "{{ 1 }}", "    "),
]
texts = st.lists(st.sampled_from(TRAPS) | st.text(max_size=4), max_size=6).map("".join)


def markdown(body, **data):
    return words_of({"body": body}, data, format="markdown").prose


@pytest.mark.parametrize(
    ("body", "html", "text"),
    [
        ("**{{ a }}** and _b_", "<p><strong>*A*</strong> and <em>b</em></p>", "*A* and b"),
        ("[Open]({{ link }})", f'<p><a href="{URL}">Open</a></p>', f"Open ({URL})"),
        ("[{{ link }}]({{ link }})", f'<p><a href="{URL}">{URL}</a></p>', URL),
        ("[Open]({{ a }})", "<p><a>Open</a></p>", "Open"),
        (
            "[Find](https://a.example/?q={{ words }}&n=1)",
            None,
            "Find (https://a.example/?q=a%20%26%23&n=1)",
        ),
        ("{{ relative | markdown }}", "<p>a b</p>", "a b"),
        ("- a\n  1. b\n- c", None, "- a\n  1. b\n- c"),
        ("> {{ lines }}", "<blockquote>\n<p>1<br>\n2</p>\n</blockquote>", "> 1\n> 2"),
        ("```\n  {{ lines }} <b>\n```\nend", None, "```\n  1\n  2 <b>\n```\n\nend"),
        ("|a|b|c|\n|-|-|-:|\n|{{ a }}||2|", None, "a | b | c\n*A* |  | 2"),
        ("~~old~~ <b>", "<p><s>old</s> &lt;b&gt;</p>", "~~old~~ <b>"),
        ("a\n\n{{ none }}\n\nb", "<p>a</p>\n\n<p>b</p>", "a\n\nb"),
        ("{% for n in [1, 2] %}\n- {{ n }}{% endfor %}", None, "- 1\n- 2"),
        ("{% set b %}*{{ a }}*{% endset %}{{ b | lower }}", "<p>**a**</p>", "**a**"),
        ("Said: {{ a | markdown }}.", "<p>Said: <em>A</em>.</p>", "Said: A."),
        ("{{ a | markdown | upper }}", "<p>A</p>", "A"),
        (
            "Said:\n{{ items | markdown }}",
            '<p>Said:</p><ul dir="auto">\n<li>x</li>\n<li>y</li>\n</ul>',
            "Said:\n- x\n- y",
        ),
        ("> {{ items | markdown }}", None, "> - x\n> - y"),
    ],
)
def test_markdown_and_its_plain_text(body, html, text):
    prose = markdown(
        body,
        a="*A*",
        link=URL,
        lines="1\n2",
        none=None,
        items="- x\n- y",
        words="a &#",
        relative="[a](/a) ![b](b.png)",
    )
    assert prose.text == text
    assert html in (None, prose.html())


@pytest.mark.parametrize("format", ["text", "markdown"])
@pytest.mark.parametrize(
    ("body", "links"),
    [
        ("See https://app.example/a_b_c?d=1&e=2.", ["https://app.example/a_b_c?d=1&e=2"]),
        ("(https://app.example/{{ name }})", ["https://app.example/Bo%20B"]),
        ("https://app.example{{ path }} ", ["https://app.example/1"]),
        ("https://app.example{{ host }} ", []),
        ("{{ url }} {{ build.log_url | default('') }}", [URL, URL]),
        ("{{ said }} {{ whole }} {{ bad_link }} setup.py", []),
        ("{{ said | urlize }}", [URL]),
        (
            "({{ url }}/to/{{ name }}?a=1). {{ url }}{{ path }}",
            [f"{URL}/to/Bo%20B?a=1", f"{URL}/1"],
        ),
        ("{{ whole }}/a https://app-{{ part }}.example.org/", ["https://app-eu.example.org/"]),
    ],
)
def test_what_becomes_a_link(format, body, links):
    data = {"name": "Bo B", "path": "/1", "host": ".evil.example", "build": {"log_url": URL}}
    data |= {"part": "eu", "said": f"see {URL}", "whole": URL, "bad_link": "javascript:alert(1)"}
    assert Page(words_of({"body": body}, data, url=URL, format=format).prose.html()).links == links


BODY = (
    "x{{ v }}\n\n# {{ v }}x\n\n**x{{ v }}** `{{ v }}` [{{ v }}](https://app.example/)\n"
    "- {{ v }}x\n\n> {{ v }}x\n\n|a|\n|-|\n|{{ v }}|\n\n![{{ v }}](https://app.example/i)"
)
HTML = (
    '<p title="{{ v }}" style="color:{{ v }}">x{{ v }}</p><img alt={{ v }}><!-- {{ v }} -->'
    '<a href="https://app.example/{{ v }}">{{ v }}</a><style>p{color:{{ v }}}</style> <{{ v }}>'
    '<!--[if mso]><a title={{ v }} href="https://app.example/?a={{ v }}">{{ v }}</a><![endif]-->'
)


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
@settings(max_examples=80)
@given(texts)
@example("".join(TRAPS))
def test_a_value_stays_text(format, value):
    def email(v):
        template = {"title": "x{{ v }}", "subject": "x{{ v }}", "button": "x{{ v }}", "body": BODY}
        template |= {"channels": {"email": {"html": HTML}}} if format == "html" else {}
        words = words_of(template, {"v": v}, format=format.replace("html", "text"))
        return single_email(Entry(words, URL), Links(), "en", Look(Brand("Acme")))

    sent, harmless = email(value), email("a")
    assert Page(sent.html).shape == Page(harmless.html).shape
    for_outlook = [Page(e.html.replace("<!--[if mso]>", "")).shape for e in (sent, harmless)]
    assert for_outlook[0] == for_outlook[1]
    assert all(link.startswith("https://app.example/") for link in Page(sent.html).links)
    assert sent.subject.splitlines() == [sent.subject]
    if value.isprintable():
        assert f"x{value.rstrip()}" in Page(sent.html).text
        assert f"x{value.rstrip()}" in sent.text


@settings(max_examples=200)
@given(texts)
@example("\n\n".join(TRAPS))
def test_someones_markdown_has_no_script_no_image_and_only_safe_links(comment):
    page = Page(markdown("{{ comment | markdown }}", comment=comment).html())
    for tag, attributes in page.elements:
        assert tag not in ("script", "img", "style", "iframe", "form")
        assert attributes.keys() <= {"href", "dir", "start", "style"}
    assert all(link.lower().startswith(("https:", "http:", "mailto:")) for link in page.links)


def test_an_image_in_a_comment_is_a_link_and_heavy_markdown_is_shown_as_typed():
    assert Page(markdown("{{ c | markdown }}", c=f"![a graph]({URL})").html()).links == [URL]
    for heavy in (
        "*a* " * 1500,
        "**a** " + "word " * 12_000,
        "|a" * 200 + "\n" + "|-" * 200 + "\na" * 400,
    ):
        assert markdown("{{ c | markdown }}", c=heavy).text == heavy.strip()


@pytest.mark.parametrize(
    ("html", "cause"),
    [
        ("<script>a = '{{ v }}'</script>", "script"),
        ('<a onclick="{{ v }}">a</a>', "attribute onclick"),
        ("<a {{ v }}>a</a>", "a tag or an attribute"),
        ("<b>" * 300, "nested"),
        ("<![ if !mso ]>", "cannot be read"),
        (
            '{% if v %}{% else %}<!--[if mso]><a onclick="{{ v }}"><![endif]-->{% endif %}',
            "onclick",
        ),
    ],
    ids=["script", "handler", "name", "depth", "section", "a branch for Outlook"],
)
def test_html_with_a_value_where_none_could_stay_text_is_refused(html, cause):
    with pytest.raises(Invalid, match=cause):
        check_html(an_event({"channels": {"email": {"html": html}}}).spec)


def test_each_channel_has_its_own_variant():
    variants = {
        "email": {"body": "long", "subject": "S {{ v }}"},
        "relay": {"title": "T", "body": ""},
    }
    template = {
        "body": "usual",
        "subject": "unused",
        "button": "Open {{ v }}",
        "channels": variants,
    }
    email, relay, inbox = (
        words_of(template, {"v": 1}, channel=c) for c in ("email", "relay", "inbox")
    )
    assert (email.title, email.body, email.subject, email.button) == (
        "Title",
        "long",
        "S 1",
        "Open 1",
    )
    assert (relay.title, relay.body, inbox.title, inbox.body) == ("T", "", "Title", "usual")


def test_right_to_left_goes_by_the_template_whatever_script_a_value_is_in():
    template = {"title": "{{ who }} הגיב", "body": "{{ text }}\n\nקוד: {{ code }}"}
    data = {"who": "Bo", "text": "Looks good!", "code": "AB12"}
    words = words_of(template, data, language="he", format="markdown")
    email = single_email(Entry(words, URL), Links(), "he", Look(Brand("Acme")))

    assert (words.title, words.direction) == ("Bo הגיב", "rtl")
    assert '<html lang="he" dir="rtl">' in email.html
    assert '<span dir="auto">Bo</span> הגיב' in email.html
    assert words.prose.html().startswith('<p dir="ltr">')
    assert email.subject == "\u200fBo הגיב"
    assert email.text.startswith("\u200fBo הגיב\n\nLooks good!\n\nקוד: AB12\n")

    english = words_of({"title": "{{ who }} replied"}, {"who": "שרה"})
    assert (english.direction, english.heading.line()) == (
        "ltr",
        '<span dir="auto">שרה</span> replied',
    )
    assert words_of(template, data, language="en").direction == "rtl"
    joined = words_of(
        {"title": "{{ a }}/{{ b }} עודכן", "body": "ב {{ a }}/{{ b }}"}, {"a": "x", "b": "y"}
    )
    assert (joined.heading.line(), joined.prose.html()) == ("x/y עודכן", "<p>ב x/y</p>")


def test_html_as_teams_write_it():
    html = """<!doctype html><html><head><title>T</title></head><body>
<div style="display:none">Preview</div><center>Hi</center><dl><dt>A<dd>1</dl>
<table style="color:{{ color }};background:url('{{ image }}')">
{% for n in range(99) %}<tr><td colspan="{{ n }}">{% endfor %}</table><img src="{{ code }}"></td>"""
    data = {"color": "rgb(1, 2, 3)", "image": f"{URL})", "code": "data:image/png;base64,AA=="}
    prose = words_of({"channels": {"email": {"html": html}}}, data).html

    assert prose.text == "Hi\n\nA\n1"
    page = Page(prose.html())
    assert page.style_of("table") == f"color:rgb(1,2,3);background:url('{URL}%29')"
    assert page.elements[-2:] == [("td", {"colspan": "98"}), ("img", {"src": data["code"]})]
    assert prose.html().endswith('AA==">')


def test_a_fenced_log_leaves_the_rest_of_a_comment_markdown():
    log = "[a] x_y\n" * 600
    assert "<strong>" in markdown("{{ c | markdown }}", c=f"**Log**\n```\n{log}```").html()
    assert "<strong>" not in markdown("{{ c | markdown }}", c=f"**a**\n~~~\n```\n~~~\n{log}").html()
