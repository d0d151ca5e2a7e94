"""JSON Lines: one object for each user."""

import json
from collections.abc import Callable, Iterator
from functools import lru_cache, partial

from rules.errors import Invalid
from rules.imports.headings import Headings
from rules.imports.rows import BadRow, Row

# As pairs, so that a repeated key is seen.
_decode = json.JSONDecoder(object_pairs_hook=tuple).decode


def read_json_lines(lines: Iterator[str], columns: Headings) -> Iterator[Row | BadRow]:
    # Most lines have the same keys.
    place = lru_cache(maxsize=16)(partial(columns.place, with_data=True))
    started = False
    for number, padded in enumerate(lines, 1):
        if line := padded.strip():
            if not started and (line == "{" or line.startswith("[")):
                raise Invalid(
                    "this is a JSON document, not JSON Lines: write each user's object on one"
                    " line, with no brackets around them (for a list, `jq -c '.[]'` does it)"
                )
            started = True
            yield _row(number, line, place)
    if not started:
        raise Invalid("the file is empty")


def _row(number: int, line: str, place: Callable[..., dict[str, int]]) -> Row | BadRow:
    try:
        pairs = _decode(line)
    except json.JSONDecodeError as error:
        return BadRow(number, None, f"it is not JSON: {error.msg} (character {error.colno})")
    except (ValueError, RecursionError):
        return BadRow(number, None, "it is nested too deep, or has too long a number")
    if not isinstance(pairs, tuple):
        return BadRow(number, None, 'it is not a JSON object, such as {"id": "42"}')
    try:
        places = place(tuple(key for key, _ in pairs))
    except Invalid as error:
        return BadRow(number, error.field, error.detail)
    values = {field: pairs[at][1] for field, at in places.items()}
    if isinstance(values.get("data"), tuple):
        values["data"] = json.loads(line)["data"]
    if isinstance(values.get("id"), float):
        return BadRow(number, "id", "it has a point or an exponent: write it whole, or as a string")
    return Row(number, {field: _trimmed(value) for field, value in values.items()})


def _trimmed(value: object) -> object:
    return (value.strip() or None) if isinstance(value, str) else value
