"""The HTML that Tocsin puts into a layout, piece by piece. Each escapes its plain text once.

Styles are inline, because many mail clients take nothing else.
"""

from collections.abc import Sequence
from html import escape

from channels.email.frames import Frame
from rules.rich.direction import needs_isolating
from rules.rich.links import linked
from rules.rich.mould import inline_text

Link = tuple[str, str]  # A label and its URL.


class Markup:
    def __init__(self, frame: Frame) -> None:
        self._frame, self._css, self._rtl = frame, frame.styles.by_tag, frame.rtl

    def page(
        self,
        *,
        subject: str,
        preview: str,
        pieces: Sequence[str],
        note: str,
        why: str,
        links: Sequence[Link],
    ) -> str:
        """The whole document, around pieces that the methods below have made."""
        content = "\n".join(pieces)
        if self._rtl and not self._frame.is_built_in:
            # Few layouts think of it, and MJML aligns all text to the left.
            content = f'<div dir="rtl" style="text-align:right;text-align:start">{content}</div>'
        footer = self._footer(note, why, links)
        return self._frame.around(content, footer, escape(subject), escape(preview))

    def title(self, html: str) -> str:
        return f'<h1 class="title" style="{self._css[".title"]}">{html}</h1>'

    def notice(self, text: str) -> str:
        return f'<p style="{self._css["p"]}"><strong>{self.text(text)}</strong></p>'

    def caption(self, text: str) -> str:
        return f'<p class="soft" style="{self._css[".soft"]}">{self.text(text)}</p>'

    def actions(self, links: Sequence[Link]) -> str:
        """The first as a button, any other as a plain link beside it."""
        (label, url), *others = links
        # Each wraps whole, and as high as the button. The gap trails, so a new line starts flush.
        beside = "".join(
            f'&nbsp; &nbsp; <span style="display:inline-block;padding:10px 0">'
            f"{self._link(self.text(name), to)}</span>"
            for name, to in others
        )
        # Outlook for Windows pads no link, only a cell.
        return (
            '<div style="margin-top:20px"><!--[if mso]><table role="presentation"><tr>'
            f'<td bgcolor="{self._frame.color}" style="padding:10px 24px"><![endif]-->\n'
            f'<a class="button" href="{escape(url)}" style="{self._css[".button"]}">'
            f"{self.text(label)}</a>\n<!--[if mso]></td></tr></table><![endif]-->{beside}</div>"
        )

    def item(
        self, title_html: str, url: str | None, body: str, actions: Sequence[Link], *, rtl: bool
    ) -> str:
        """One entry of a digest, which may run another way than the rest."""
        heading = self._link(title_html, url) if url else title_html
        parts = [f'<h2 style="{self._css[".item-title"]}">{heading}</h2>']
        style = self._css[".item-text"]
        if body:
            turn, line = ("", _kept_left_to_right) if rtl else (' dir="auto"', escape)
            lines = "<br>\n".join(map(line, body.split("\n")))
            parts.append(f'<p{turn} style="{style}">{lines}</p>')
        if actions:
            links = (self._link(self.text(f"{label} ›"), to) for label, to in actions)
            parts.append(f'<p style="{style}">{" &nbsp; &nbsp;".join(links)}</p>')
        return self._ruled("\n".join(parts), rtl)

    def closing(self, text: str, url: str | None) -> str:
        html = f"<strong>{self._link(self.text(text), url)}</strong>" if url else self.caption(text)
        return self._ruled(html, self._rtl)

    def text(self, text: str) -> str:
        return inline_text(text, self._rtl)

    def _ruled(self, html: str, rtl: bool) -> str:
        side, direction = ("right", "rtl") if rtl else ("left", "ltr")
        turn = f';text-align:{side}" dir="{direction}' if rtl != self._rtl else ""
        return f'<div class="item" style="{self._css[".item"]}{turn}">{html}</div>'

    def _link(self, html: str, url: str) -> str:
        return f'<a href="{escape(url)}" style="{self._css["a"]};text-decoration:none">{html}</a>'

    def _footer(self, note: str, why: str, links: Sequence[Link]) -> str:
        """With no block in it, so that a layout can put it into a paragraph."""
        start = f'<a style="{self._css[".footer-link"]}" '
        # It may start with a Latin name.
        direction = "rtl" if self._rtl and needs_isolating(note, rtl=False) else "auto"
        lines = [
            note and f'<span dir="{direction}">{linked(note).replace("<a ", start)}</span>',
            why and self.text(why),
            " &nbsp;\n".join([f'{start}href="{escape(to)}">{self.text(n)}</a>' for n, to in links]),
        ]
        return "<br>\n".join(filter(None, lines))


def _kept_left_to_right(line: str) -> str:
    """Among right-to-left text, a line with none would get its full stop at its start."""
    html = escape(line)
    return html if needs_isolating(line, rtl=False) else f'<span dir="ltr">{html}</span>'
