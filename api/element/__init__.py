"""Serves `<tocsin-inbox>`: the files of this folder and its wording, as one script."""

import gzip
import json
import re
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.resources import files

from fastapi import APIRouter, Request, Response

from api.actions import channels
from api.channel_scripts import SCRIPT_HEADERS
from api.deps import App
from channels.scripts import one_script
from channels.wording import LANGUAGES, Phrase, phrases
from rules.languages import is_right_to_left

router = APIRouter(include_in_schema=False)

# They share one scope, in this order.
_PARTS = (
    "client.js",
    "connection.js",
    "store.js",
    "words.js",
    "dom.js",
    "rich.js",
    "views.js",
    "item.js",
    "preferences.js",
    "push.js",
    "element.js",
)
# The first three are modules with types, since clients/typescript is built from them too.
_FOR_THE_PACKAGE = re.compile(r"^import .*\n|^export |^ */\*\*(?s:.*?)\*/ ?\n?", re.MULTILINE)
# What it says in the words of the preferences page and of an email.
_BORROWED = {
    "settings": (
        *("optional_email", "optional_email_help", "email_is_off", "other_types"),
        *("mutes", "mute_help", "more_mutes", "unmute"),
    ),
    "email": ("mute",),
}


@dataclass(frozen=True, slots=True)
class _Script:
    plain: bytes
    compressed: bytes
    digest: str


def _wording(language: str) -> dict[str, Phrase]:
    borrowed = {n: phrases(language, area)[n] for area, names in _BORROWED.items() for n in names}
    return phrases(language, "inbox") | borrowed


@cache
def _script(public_url: str, labels: str) -> _Script:
    folder = files(__name__)
    constants = {
        "PUBLIC_URL": public_url,
        "WORDING": {language: _wording(language) for language in LANGUAGES},
        "RIGHT_TO_LEFT": list(filter(is_right_to_left, LANGUAGES)),
        "LABELS": json.loads(labels),
        "STYLE": (folder / "style.css").read_text("utf-8"),
    }
    parts = (_FOR_THE_PACKAGE.sub("", (folder / part).read_text("utf-8")) for part in _PARTS)
    plain = one_script(constants, parts).encode()
    return _Script(plain, gzip.compress(plain, mtime=0), sha256(plain).hexdigest()[:32])


@router.api_route("/inbox.js", methods=["GET", "HEAD"])
async def get_inbox_script(request: Request, app: App) -> Response:
    labels = {language: channels.labels(app, language) for language in LANGUAGES}
    script = _script(app.settings.public_url, json.dumps(labels))
    headers = {
        **SCRIPT_HEADERS,
        # Weak, since it stands for both encodings.
        "ETag": f'W/"{script.digest}"',
        "Vary": "Accept-Encoding",
    }
    if script.digest in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(script.plain, headers=headers, media_type="text/javascript")
    headers["Content-Encoding"] = "gzip"
    return Response(script.compressed, headers=headers, media_type="text/javascript")
