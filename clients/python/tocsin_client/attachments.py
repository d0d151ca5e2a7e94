"""An event's files, from paths and bytes to what the API takes."""

from base64 import b64encode
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path

from tocsin_client.errors import Misuse
from tocsin_client.inputs import File


def attached(files: File | Iterable[File]) -> list[dict[str, object]]:
    """Each is read once, so that a retry sends the same bytes."""
    if isinstance(files, str | bytes | Mapping) or not isinstance(files, Iterable):
        return [_encoded(files)]
    return [_encoded(file) for file in files]


def _encoded(file: object) -> dict[str, object]:
    if isinstance(file, str | PathLike):
        file = {"filename": Path(file).name, "content": Path(file)}
    if not isinstance(file, Mapping):
        raise Misuse("an attachment is a path, or a mapping with `filename` and `content`")
    content = file.get("content")
    if isinstance(content, PathLike):
        try:
            content = Path(content).read_bytes()
        except OSError as error:
            raise Misuse(f"cannot read {error.filename}: {error.strerror}") from error
    # A string could be the file's text, its path or its base64.
    if not isinstance(content, bytes | bytearray | memoryview):
        raise Misuse(f"an attachment's content is bytes or a Path, not {type(content).__name__}")
    return {**file, "content": b64encode(content).decode()}
