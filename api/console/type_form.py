"""A type and its policy as the fields of a form, and back.

A control is named by its value's path, and a posted form is a list of changes to the type that it
was filled in with. So a value that has no control, or that nobody touched, stays exactly as it was.
"""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from api.actions.types import TypeIn
from api.console.editing import Document, Editing
from api.console.forms import Fields, as_text, checked
from api.console.samples import sample_data
from api.console.words import pretty
from channels.registry import Channels
from rules.fields import Language
from rules.stored_types import restore_spec
from rules.types import BuiltIn, Policy, TypeSpec, Variant

# The lists that have a row of controls for each item, and the first control of a row.
ROWS = {"templates": "language", "route": "channel", "actions": "id"}
EMAIL_STEP = "email_step"

# Switches that are no field of a type. An empty body means "as on the other channels".
_ASKS, _NO_BODY, _REMOVE = "asks", "no_body", "remove"
_BY_LANGUAGE = ("name", "label", "category", "description")
_SAMPLE = "sample"
_ROOTS = {*TypeIn.model_fields, _ASKS} - {"key"}
_IN_ROW = re.compile(rf"({'|'.join(ROWS)})\.(\d{{1,3}})\.(.+)")


def document_of(spec: TypeSpec, policy: Policy) -> Document:
    own = spec.model_dump(mode="json", include=set(TypeSpec.model_fields))
    return own | {"policy": policy.model_dump(mode="json")}


def values_of(document: Document) -> dict[str, str]:
    values = {name: _as_typed(value) for name, value in _leaves(_as_form(document))}
    # With a stand-in for each name that it lacks, so that there is something to change.
    return values | {"sample": pretty(sample_data(restore_spec(document)))}


def row_counts(fields: Fields) -> dict[str, int]:
    counts = dict.fromkeys(ROWS, 0)
    for match in filter(None, map(_IN_ROW.fullmatch, fields.values)):
        counts[match[1]] = max(counts[match[1]], int(match[2]) + 1)
    return counts


def add_row(fields: Fields, what: str) -> None:
    counts = row_counts(fields)
    if what in ROWS:
        fields.values[f"{what}.{counts[what]}.{ROWS[what]}"] = ""
    elif what == EMAIL_STEP:
        # No step may be earlier than the one before it.
        waits = [fields.get(f"route.{place}.after") for place in _places(fields, "route")]
        step = f"route.{counts['route']}"
        fields.values[f"{step}.channel"] = BuiltIn.EMAIL
        fields.values[f"{step}.after"] = waits[-1] if waits else ""


def channels_with_variants(fields: Fields) -> list[str]:
    variant = re.compile(r"templates\.\d+\.channels\.(\w+)\.\w+")
    found = (variant.fullmatch(name) for name, text in fields.values.items() if text)
    return list(dict.fromkeys(match[1] for match in found if match))


def type_from(editing: Editing, channels: Channels) -> TypeIn | None:
    """None if there is no such type. Whatever is wrong is then in the form's errors."""
    fields, form, shown = editing.fields, _as_form(editing.shown), values_of(editing.shown)
    changed = [
        name
        for name, text in fields.values.items()
        if name.partition(".")[0] in _ROOTS
        and _bare(text, name) != _bare(shown.get(name, ""), name)
    ]
    for name in changed:
        _put(form, name, fields)
    if not form[_ASKS]:
        for name in changed:
            if name.startswith("acknowledge.") and fields.get(name).strip():
                fields.refuse(name, "tick “Ask for an answer” above, or empty this")
    document, places = _as_document(form, fields)
    with fields.checking(places):
        if document is not None:
            given = TypeIn.model_validate(document)
            channels.check_type(given)
            # Each of its fields counts as given, so that one which was emptied is cleared.
            return given.model_copy(update={"policy": Policy(**dict(given.policy or {}))})
    return None


def _as_form(document: Document) -> Document:
    form = deepcopy(document)
    form["templates"] = [{"language": tag} | texts for tag, texts in form["templates"].items()]
    for template in form["templates"]:
        for variant in template.get("channels", {}).values():
            variant[_NO_BODY] = variant.get("body") == ""
    for name in ROWS:
        form[name] = {str(place): row for place, row in enumerate(form[name] or [])}
    return form | {_ASKS: form["acknowledge"] is not None}


def _is_whole(name: str) -> bool:
    """Whether one control holds all of an object."""
    return name.rpartition(".")[2] in _BY_LANGUAGE or name == _SAMPLE


def _leaves(part: Document, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in part.items():
        if isinstance(value, dict) and not _is_whole(prefix + key):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _as_typed(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else ""
    return ", ".join(map(str, value)) if isinstance(value, list) else as_text(value)


def _is_template(name: str) -> bool:
    return name.startswith("templates.") and name.rpartition(".")[2] in Variant.model_fields


def _bare(text: str, name: str) -> str:
    """As a browser gives it back. A control of one line drops line breaks."""
    is_one_line = not (_is_template(name) or name == _SAMPLE)
    return re.sub(r"\r\n?|\n", "" if is_one_line else "\n", text)


def _put(form: Document, name: str, fields: Fields) -> None:
    """An empty control returns its value to the default."""
    *path, last = name.split(".")
    part: Any = form
    for key in path:
        if not isinstance(part.get(key), dict):
            part[key] = {}
        part = part[key]
    old, text = part.get(last), fields.get(name)
    if name in ROWS:
        return
    if isinstance(old, bool):
        part[last] = bool(text)
    elif not text.strip():
        part.pop(last, None)
    elif isinstance(old, list):
        part[last] = [item.strip() for item in text.split(",") if item.strip()]
    elif name == _SAMPLE:
        part[last] = fields.json_object(name)
    elif path[:1] == ["channels"] and re.fullmatch(r"-?[0-9]{1,15}", text.strip()):
        part[last] = int(text)
    elif last in _BY_LANGUAGE:
        part[last] = fields.text_or_languages(name)
    else:
        part[last] = text if _is_template(name) else text.strip()


def _places(fields: Fields, name: str) -> list[int]:
    """Of the rows that have something in them, and are not to be removed."""
    filled = (_IN_ROW.fullmatch(each) for each, text in fields.values.items() if text.strip())
    places = {int(match[2]) for match in filled if match and match[1] == name}
    return [place for place in sorted(places) if not fields.get(f"{name}.{place}.{_REMOVE}")]


def _as_document(form: Document, fields: Fields) -> tuple[Document | None, dict[str, str]]:
    """With the control for each path in it, since rows may have moved up."""
    asking = form.pop("acknowledge", None) or {}
    document: Document = form | {"acknowledge": asking if form[_ASKS] else None}
    del document[_ASKS]
    rows: dict[str, str] = {}
    for name in ROWS:
        kept = {place: form[name].get(str(place), {}) for place in _places(fields, name)}
        if name == "templates":
            document[name] = {}
            for place, row in kept.items():
                if not (tag := _language(fields, f"{name}.{place}.language", document[name])):
                    return None, {}
                document[name][tag] = _template(row, fields, f"{name}.{place}")
                rows[f"{name}.{place}"] = f"{name}.{tag}"
        else:
            document[name] = list(kept.values())
            rows |= {f"{name}.{place}": f"{name}.{number}" for number, place in enumerate(kept)}
    document["route"] = document["route"] or None
    document["channels"] = {name: own for name, own in form.get("channels", {}).items() if own}
    places = {name: name for name in ROWS} | {"acknowledge": _ASKS}
    options = (name for name in fields.values if name.startswith("channels."))
    places |= {name.rpartition(".")[0]: name for name in options}
    for match in filter(None, map(_IN_ROW.fullmatch, fields.values)):
        if path := rows.get(f"{match[1]}.{match[2]}"):
            places[f"{path}.{match[3]}"] = match[0]
            # What is wrong with a row or a variant as a whole goes to its first control.
            places.setdefault(f"{path}.{match[3]}".rpartition(".")[0], match[0])
    return document, places


def _language(fields: Fields, name: str, taken: Document) -> str | None:
    if typed := fields.get(name).strip():
        with fields.checking():
            if (tag := str(checked(name, Language, typed))) not in taken:
                return tag
    fields.refuse(name, "give each text a language of its own, such as de")
    return None


def _template(row: Document, fields: Fields, prefix: str) -> Document:
    variants = {}
    for channel, variant in row.pop("channels", {}).items():
        has_none, body = variant.pop(_NO_BODY, False), variant.pop("body", "")
        if has_none and body:
            cause = "empty this body, or clear the switch below it"
            fields.refuse(f"{prefix}.channels.{channel}.body", cause)
        if variant := variant | ({"body": body} if has_none or body else {}):
            variants[channel] = variant
    del row["language"]
    return row | ({"channels": variants} if variants else {})
