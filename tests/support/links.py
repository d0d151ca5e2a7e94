import html
import re


def link_in(mail, path):
    """The link to this page, as both parts of the email have it."""
    [link] = set(re.findall(rf'href="(http[^"]*/{path}\?[^"]+)"', mail.html))
    assert html.unescape(link) in mail.text
    return html.unescape(link)
