"""An operation's examples, as a command to paste and the answer that it gets."""

import json
import shlex
from typing import Any
from urllib.parse import quote, urlencode

from markupsafe import Markup

from api.reference.glossary import Json
from api.reference.text import coloured

_CREDENTIALS = {
    "apiKey": '-H "Authorization: Bearer $TOCSIN_API_KEY"',
    "resendSignature": '-H "svix-signature: $SIGNATURE"',
}


def curl_for(method: str, path: str, operation: Json) -> str:
    query: Json = {}
    for parameter in operation.get("parameters", []):
        if parameter["required"]:
            name, value = parameter["name"], parameter["schema"]["examples"][0]
            path = path.replace(f"{{{name}}}", quote(str(value), safe=":@"))
            query |= {name: value} if parameter["in"] == "query" else {}
    verb = {"GET": "", "HEAD": "--head "}.get(method, f"-X {method} ")
    lines = [f'curl {verb}"$TOCSIN_URL{path}{"?" if query else ""}{urlencode(query)}"']
    if security := operation.get("security"):
        lines.append(_CREDENTIALS[next(iter(security[0]))])
    if content := operation.get("requestBody", {}).get("content"):
        media_type, media = next(iter(content.items()))
        lines.append(f"-H 'Content-Type: {media_type}'")
        lines.append(f"--data-binary {shlex.quote(_written(media_type, media['example']))}")
    return " \\\n  ".join(lines)


def sample_of(media_type: str, example: Any) -> Markup:
    return coloured(_written(media_type, example), "json" if _is_json(media_type) else "text")


def _is_json(media_type: str) -> bool:
    return media_type.endswith("json")


def _written(media_type: str, example: Any) -> str:
    return json.dumps(example, indent=2, ensure_ascii=False) if _is_json(media_type) else example
