"""A program that writes the sheets of the workbook on stdin into a folder, as JSON Lines.

It is a process of its own because calamine sets aside memory for every cell between a sheet's
corners, up to some gigabytes, and aborts if it cannot: one stray cell could end the server.

Each file starts with its sheet's name. Each further line is a row's number and cells.
"""

import json
import resource
import sys
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any

MAX_CELLS = 5_000_000
UNREADABLE, TOO_LARGE = 3, 4

_LIMITS = {
    resource.RLIMIT_AS: 1024**3,
    resource.RLIMIT_FSIZE: 256 * 1024**2,
    resource.RLIMIT_CPU: 60,
    resource.RLIMIT_CORE: 0,
}
# A spreadsheet keeps fifteen digits of a number, and turns the rest into zeros.
_EXACT_BELOW = 10**15


def _cell(value: object) -> str | list[str]:
    """Text, in a list if the spreadsheet has made something else of what was typed."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        is_exact = abs(value) < _EXACT_BELOW and value == int(value)
        return str(int(value)) if is_exact else [f"{value:.15G}"]
    # An error has its text as `value`. The rest are dates and times.
    return [str(getattr(value, "value", value))]


def _unpack(folder: Path, wanted: str) -> None:
    import python_calamine as calamine

    try:
        book = calamine.load_workbook(BytesIO(sys.stdin.buffer.read()))
        cells = 0
        for number, about in enumerate(book.sheets_metadata):
            is_visible = about.visible == calamine.SheetVisibleEnum.Visible
            is_wanted = about.name.strip().lower() == wanted.lower() if wanted else is_visible
            with (folder / f"{number:06}").open("w", encoding="ascii") as file:
                print(json.dumps(about.name), file=file)
                if not is_wanted or about.typ != calamine.SheetTypeEnum.WorkSheet:
                    continue
                sheet = book.get_sheet_by_index(number, load_merged_cells=False)
                last_row, last_column = sheet.end or (0, 0)
                if (cells := cells + (last_row + 1) * (last_column + 1)) > MAX_CELLS:
                    raise MemoryError
                rows: Any = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                for line, row in enumerate(rows, 1):
                    if any(texts := [_cell(value) for value in row]):
                        print(json.dumps([line, texts]), file=file)
    except (MemoryError, OSError):
        sys.exit(TOO_LARGE)
    # A panic in the library is no Exception.
    except BaseException as error:
        sys.exit(TOO_LARGE if "limit exceeded" in str(error) else UNREADABLE)


if __name__ == "__main__":
    for kind, most in _LIMITS.items():
        # macOS takes no limit on memory, and the server's own may be lower already.
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (most, most))
    _unpack(Path(sys.argv[1]), sys.argv[2])
