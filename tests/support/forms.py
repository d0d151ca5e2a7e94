"""A console form as a browser would post it, and what posting it left in the audit log."""

import re

from tests.support.console import Controls


def form_of(page, path):
    """The last form on the page that posts to this path."""
    controls = Controls()
    controls.feed(page.text.rpartition(f'action="/console{path}"')[2].partition("</form>")[0])
    return controls.values


def refused_in(page):
    """The names of the fields that are marked with an error."""
    return set(re.findall(r'id="([^"]+)-error" data-live>[^<]', page.text))


async def audited(stack):
    """The actions that were taken in the console, oldest first."""
    entries = await stack.items("/v1/audit-log")
    return [entry["action"] for entry in reversed(entries) if entry["via"] == "console"]
