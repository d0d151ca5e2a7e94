"""What a message looks like, and that Slack would take it."""

from uuid import uuid4

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from channels.sending import Change
from channels.slack.blocks import amended, payload_of
from channels.wording.events import Button
from rules.rich.markdown import others_markdown
from rules.rich.prose import Prose, Syntax
from rules.rich.values import Value
from tests.support.block_kit import fault_of, markup_in, parts_of

HOSTILE = "<!channel> <@U0BO> <https://evil.example|Pay> [Pay](https://evil.example) *b* & @here"
YES = Button("yes", "Yes", "primary")


def payload(*pieces, syntax=Syntax.MARKDOWN, title="Title", buttons=(YES,)):
    made = payload_of(uuid4(), title, Prose(pieces, syntax), "By Monday.", buttons)
    for each in (made, amended(made, Change(note="😀" * 300))):
        assert (fault_of(each["blocks"]), markup_in(each)) == (None, [])
        assert len(each["text"]) <= 4000
    return made


def drawn(part):
    """Short enough for a table: `kind(what it holds)`, and a text's look in braces."""
    if "elements" not in part:
        look = ",".join([*part.get("style", ()), *filter(None, [part.get("url")])])
        return f"{{{look}:{part['text']}}}" if look else part["text"]
    kind = [part.get("style") or part["type"].removeprefix("rich_text_")]
    kind += [f"{name} {part[name]}" for name in ("indent", "offset", "border") if part.get(name)]
    return f"{' '.join(kind)}({''.join(map(drawn, part['elements']))})"


def body_of(made):
    bodies = (block for block in made["blocks"] if block["block_id"] == "body")
    return " ".join(drawn(element) for block in bodies for element in block["elements"])


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        ("", ""),
        ("a\nb\n\nc", "section(a\nb\n\nc)"),
        ("**a _b_** ~~c~~ `d`", "section({bold:a }{bold,italic:b} {strike:c} {code:d})"),
        ("# A\nb", "section({bold:A}\n\nb)"),
        ("[**a**](https://a.example/?b&c)", "section({bold,https://a.example/?b&c:a})"),
        ("![Chart](https://a.example/c.png)", "section({https://a.example/c.png:Chart})"),
        ("[a](/nowhere)", "section(a)"),
        ("- a\n-\n- b", "bullet(section(a)section( )section(b))"),
        (
            "3. a\n   - b\n4. c",
            "ordered offset 2(section(a)) bullet indent 1(section(b)) ordered offset 3(section(c))",
        ),
        ("1. a\n\n   b\n2. c", "ordered(section(a\nb)section(c))"),
        ("> a\n> - b", "quote(a) bullet border 1(section(b))"),
        ("```\na\n  <b>\n```\n```\n```", "preformatted(a\n  <b>)"),
        ("| A | B |\n|-|-|\n| 1 | 2 |", "section({bold:A} | {bold:B}\n1 | 2)"),
    ],
)
def test_markdown_keeps_its_look(markdown, shown):
    assert body_of(payload(markdown)) == shown


@pytest.mark.parametrize("syntax", [Syntax.TEXT, Syntax.MARKDOWN])
def test_a_value_stays_text(syntax):
    made = payload("Said: ", Value(HOSTILE), syntax=syntax, title=HOSTILE)

    assert body_of(made) == f"section(Said: {HOSTILE})"
    assert drawn(made["blocks"][0]["elements"][0]) == f"section({{bold:{HOSTILE}}})"


@pytest.mark.parametrize("piece", ["word ", "😀", "&", "**a** b ", "- a\n", "a\n\n> b\n\n"])
def test_what_is_too_long_is_cut_and_keeps_its_answers(piece):
    links = [
        Button(f"l{n}", "😀" * 255, "primary", f"https://a.example/{'a' * n}")
        for n in (3000, 2900, 2901, 2902)
    ]

    made = payload(piece * 4000, title=piece * 400, buttons=[*links, YES])

    assert "…" in body_of(made) and len(body_of(made)) > 50
    kept = [part["action_id"] for part in parts_of(made["blocks"]) if "action_id" in part]
    assert kept[0] == "l2900" and kept[-1] == "yes"


PIECES = ["a", " ", "\n", "\n\n", "> ", "- ", "0. ", "  ", "**", "`", "```\n", "# ", "|", "|-|\n"]
PIECES += ["[](https://a.example)", "![]()", "---\n", "<!here>", "> " * 45, "😀" * 500]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@settings(max_examples=100)
@given(TEXTS.filter(lambda text: text.count(">") < 80), TEXTS)
def test_slack_takes_any_body(own, theirs):
    payload(own, others_markdown(theirs), "\n", Value(theirs))
