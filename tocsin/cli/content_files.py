"""Reads a brand, layouts and types from files, and remembers which file each came from."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tocsin.cli.documents import parse, read_text
from tocsin.cli.output import fail, note

_DOCUMENTS = {".yaml": "yaml", ".yml": "yaml", ".json": "json", ".toml": "toml"}
_LAYOUTS = {".html": "html", ".htm": "html", ".mjml": "mjml"}
_TEXTS = ("title", "body", "subject", "button", "html")
# What editors, merges and file managers leave beside a file.
_LEFTOVER = re.compile(r"(?i)[.#~].*|.*(~|\.(bak|orig|rej|swp|tmp|old|save))|thumbs\.db")
_COLOR_AS_COMMENT = re.compile(r"^\s*color:\s+(#(?:[0-9a-f]{3}){1,2})\b", re.I | re.M)


class Content:
    def __init__(self) -> None:
        # The body of `PUT /v1/content`.
        self.body: dict[str, Any] = {"layouts": {}, "types": {}}
        # By a place in that body, such as types.comment.
        self._files: dict[str, str] = {}

    def read_folder(self, folder: Path) -> None:
        brands: list[Path] = []
        layouts: list[Path] = []
        types: list[Path] = []
        for entry in _entries(folder):
            name = entry.name.lower()
            if name == "layouts":
                layouts += _with_ending(_entries(entry), _LAYOUTS)
            elif name == "types":
                # Its other files are the templates' texts.
                types += [file for file in _entries(entry) if file.suffix.lower() in _DOCUMENTS]
            elif name.startswith("types."):
                types += _with_ending([entry], _DOCUMENTS)
            elif name.startswith(("brand.y", "brand.json", "brand.toml")):
                brands += _with_ending([entry], _DOCUMENTS)
        if not (brands or layouts or types):
            fail(f"{folder} has no brand.yaml, layouts/KEY.html, types.yaml or types/NAME.yaml")
        for file in brands:
            self._read_brand(file)
        for file in layouts:
            self._read_layout(file)
        for file in types:
            self.read_types(file)

    def read_types(self, file: str | Path) -> None:
        for key, spec in _by_key(parse(read_text(file), _syntax(file), str(file)), file):
            self._claim(f"types.{key}", file, f"the type {key!r}")
            self.body["types"][key] = spec
            for place, template in _templates(spec, f"types.{key}"):
                for name in _TEXTS:
                    if isinstance(template.get(name), dict):
                        template[name] = self._text(template[name], f"{place}.{name}", file)

    def place_of(self, field: str) -> str:
        """A field that the server refused, as its file and the place in that."""
        places = [place for place in self._files if f"{field}.".startswith(f"{place}.")]
        if not places:
            return field
        file, (kind, _, inner) = self._files[max(places, key=len)], field.partition(".")
        return f"{file}: {inner}" if inner and kind != "layouts" else file

    def _claim(self, place: str, file: str | Path, what: str) -> None:
        if place in self._files:
            where = " and ".join(dict.fromkeys([self._files[place], str(file)]))
            fail(f"{what} is given twice, in {where}")
        self._files[place] = str(file)

    def _read_brand(self, file: Path) -> None:
        self._claim("brand", file, "the brand")
        text = read_text(file)
        brand = parse(text, _syntax(file), str(file)) or {}
        if not isinstance(brand, dict):
            fail(f"{file} must be a mapping, such as `name: Example Forum`")
        if brand.get("color") is None and (color := _COLOR_AS_COMMENT.search(text)):
            fail(f'{file}: color: write "{color[1]}" in quotes, since # starts a comment in YAML')
        self.body["brand"] = brand

    def _read_layout(self, file: Path) -> None:
        # Keys tell letter cases apart, and a layout `Default` would serve no type.
        key = "default" if file.stem.lower() == "default" else file.stem
        self._claim(f"layouts.{key}", file, f"the layout {key!r}")
        self.body["layouts"][key] = {_LAYOUTS[file.suffix.lower()]: _source(file)}

    def _text(self, given: dict[str, Any], place: str, beside: str | Path) -> str:
        where, name = self.place_of(place), given.get("file")
        if len(given) != 1 or not (name and isinstance(name, str) and name.isprintable()):
            fail(f"{where}: it must be text, or {{file: NAME}}")
        file = Path(beside).expanduser().parent / name
        self._files[place] = str(file)
        return _source(file, named_by=where) or fail(f"{where}: {file} is empty")


def _syntax(file: str | Path) -> str:
    return _DOCUMENTS.get(Path(file).suffix.lower(), "yaml")


def _source(file: Path, named_by: str = "") -> str:
    """The same text whichever system saved it, so that a checkout elsewhere changes nothing."""
    return re.sub(r"\r\n?", "\n", read_text(file, named_by)).rstrip()


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(entry for entry in folder.iterdir() if not _LEFTOVER.fullmatch(entry.name))
    except OSError as error:
        fail(f"cannot read {folder}: {error.strerror}")


def _with_ending(files: list[Path], endings: dict[str, str]) -> Iterator[Path]:
    for file in files:
        if file.suffix.lower() in endings:
            yield file
        else:
            note(f"Passed over {file}, since it ends in none of {', '.join(endings)}.")


def _by_key(document: Any, file: str | Path) -> list[tuple[str, Any]]:
    if isinstance(document, dict):
        # TOML has no list at the top, and `GET /v1/types` wraps its own.
        wrapped = document.get("types", document.get("items"))
        if isinstance(wrapped, list) and len(document.keys() - {"next"}) == 1:
            document = wrapped
        elif isinstance(document.get("key"), str) or "templates" in document:
            document = [document]
    if not document or not isinstance(document, dict | list):
        fail(f"{file} has no types: write a mapping of key to type, or a list of types with `key`")
    if isinstance(document, dict):
        return list(document.items())
    for number, entry in enumerate(document, 1):
        if not isinstance(entry, dict) or not isinstance(entry.get("key"), str):
            fail(f"type {number} in {file} needs a `key`, such as comment")
    return [(entry.pop("key"), entry) for entry in document]


def _templates(spec: Any, place: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each template, and each variant of one for a channel, with its place."""
    for inner, template in _mappings(spec, "templates", place):
        yield inner, template
        yield from _mappings(template, "channels", inner)


def _mappings(parent: Any, field: str, place: str) -> list[tuple[str, dict[str, Any]]]:
    """Whatever has another shape is left for the server to refuse."""
    found = parent.get(field) if isinstance(parent, dict) else None
    children = found.items() if isinstance(found, dict) else ()
    return [(f"{place}.{field}.{name}", one) for name, one in children if isinstance(one, dict)]
