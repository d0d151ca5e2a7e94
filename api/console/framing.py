"""Shows HTML that a layout or a template made, and lets it do nothing else.

It is only ever put in a frame with an empty `sandbox`: no script, form, new window or navigation
of the page, and an origin of its own, so that no request of it has the operator's cookie.
"""

from api.pages import STRICT_POLICY
from channels.links import without_tokens

_STYLES = "style-src 'unsafe-inline'"
_IMAGES = "img-src https: http:"

FRAMING_POLICY = f"{STRICT_POLICY}; frame-src 'self'"
# A preview is in the page, so that it needs no script, and its frame inherits the page's policy.
PREVIEW_POLICY = FRAMING_POLICY.replace("style-src", _STYLES).replace("img-src", _IMAGES)
# A stored message has an address, and keeps its sandbox when it is opened outside its frame.
MESSAGE_POLICY = (
    f"sandbox; default-src 'none'; {_STYLES}; {_IMAGES} data:; "
    "form-action 'none'; base-uri 'none'; frame-ancestors 'self'"
)


def inert(html: str) -> str:
    """The sandbox allows no new window, so each link does nothing. A layout may have no head."""
    return without_tokens(html) + '<base target="_blank">'
