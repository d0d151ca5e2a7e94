"""Turns what a template gave into HTML and plain text, and keeps each value text in both.

A value never meets a parser. A mark stands in its place while the template's own text is read as
Markdown or HTML, and the value goes in afterwards, escaped for where the mark has landed. So that
reading is also done once for all recipients.
"""
