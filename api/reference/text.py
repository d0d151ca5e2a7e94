"""The document's Markdown and code, as HTML. HTML in either stays text."""

from markdown_it import MarkdownIt
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

_SPANS = HtmlFormatter(nowrap=True)


def coloured(code: str, language: str) -> Markup:
    html = highlight(code, get_lexer_by_name(language), _SPANS)
    return Markup(html.rstrip())


_markdown = MarkdownIt(
    "js-default", {"highlight": lambda code, language, _: str(coloured(code, language or "text"))}
)


def markdown(text: str) -> Markup:
    return Markup(_markdown.render(text))
