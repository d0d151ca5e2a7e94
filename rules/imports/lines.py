"""A file's lines, as text of bounded length."""

import io
import re
from collections.abc import Callable, Iterator
from typing import IO

from rules.errors import Invalid

MAX_ROW = 100_000
# The end of a refusal, which the console leaves out.
HOW_TO_NAME = ", such as windows-1252 or utf-16, with --encoding or as the Content-Type's charset"

_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")


def lines_of(file: IO[bytes], charset: str, between: Callable[[], None]) -> Iterator[str]:
    """Each ends in LF, however the file ends it. `between` is called every few lines."""
    try:
        # Undecodable bytes are let through as surrogates, so that their line can be named.
        text = io.TextIOWrapper(file, charset, errors="surrogateescape")
    except (LookupError, ValueError):
        raise Invalid(
            f"unknown encoding {charset[:40]!r}: use one such as utf-8, windows-1252 or utf-16",
            "charset",
        ) from None
    number = 1
    try:
        while line := text.readline(MAX_ROW + 1):
            if found := _NOT_TEXT.search(line):
                raise _not_text(number, charset, has_nul=found[0] == "\x00")
            if len(line) > MAX_ROW:
                raise Invalid(
                    f"line {number} is longer than {MAX_ROW:,} characters: "
                    "put each row on a line of its own"
                )
            # A byte-order mark, which files that were joined have on later lines too.
            yield line.removeprefix("\ufeff")
            number += 1
            if number % 32 == 0:
                between()
    except UnicodeError:
        raise _not_text(number, charset) from None


def _not_text(line: int, charset: str, *, has_nul: bool = False) -> Invalid:
    cause = "has a NUL character, so it is" if has_nul else "is"
    return Invalid(
        f"line {line} {cause} not {charset} text:"
        ' save the file as UTF-8 ("CSV UTF-8" in a spreadsheet),'
        f" or name its encoding{HOW_TO_NAME}"
    )
