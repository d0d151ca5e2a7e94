"""Reads the JSON, YAML and TOML that people write."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tocsin.cli.output import fail


def read_text(name: str | Path, named_by: str = "") -> str:
    where = named_by and f"{named_by}: "
    try:
        content = sys.stdin.buffer.read() if name == "-" else Path(name).expanduser().read_bytes()
        return content.decode("utf-8-sig")
    except OSError as error:
        fail(f"{where}cannot read {name}: {error.strerror}")
    except UnicodeDecodeError:
        fail(f"{where}{name} is not UTF-8 text: save it as UTF-8")


def parse(text: str, syntax: str, source: str) -> Any:
    """`syntax` is json, yaml or toml. The result holds only what JSON can."""
    try:
        return json.loads(json.dumps(_PARSERS[syntax](text), default=str, allow_nan=False))
    except (ValueError, TypeError, RecursionError) as error:
        fail(f"{source} cannot be read as {syntax.upper()}: {error}")


def _without_repeats(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    found = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {key!r} is given twice")
        found[key] = value
    return found


def _json(text: str) -> Any:
    return json.loads(text, object_pairs_hook=_without_repeats)


def _toml(text: str) -> Any:
    import tomllib

    return tomllib.loads(text)


def _yaml(text: str) -> Any:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import MarkedYAMLError, YAMLError

    try:
        # YAML 1.2, where `no` is Norwegian and not false.
        documents = [d for d in YAML(typ="safe", pure=True).load_all(text) if d is not None]
        json.dumps(documents, default=str)
    except MarkedYAMLError as error:
        line = error.problem_mark.line
        starts_template = "{{" in "".join(text.splitlines()[line : line + 1])
        raise ValueError(f"line {line + 1}: {error.problem}{_QUOTE_IT * starts_template}") from None
    except TypeError:
        raise ValueError(f"a mapping is used as a key{_QUOTE_IT}") from None
    except YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from None
    return documents[0] if len(documents) == 1 else documents


_QUOTE_IT = " (put quotes around a template that starts with {{ or holds a colon)"
_PARSERS = {"json": _json, "toml": _toml, "yaml": _yaml}
