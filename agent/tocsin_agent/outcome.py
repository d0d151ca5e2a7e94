"""What became of one toast, in the exit codes that the server knows."""

import re
from dataclasses import dataclass
from enum import IntEnum

MAX_OUTPUT = 500


class Exit(IntEnum):
    INTERRUPTED = -1
    DISPLAYED = 0
    BAD_INVOCATION = 2
    PAGE_LOAD_FAILED = 30
    HTTP_ERROR = 31
    SCREEN_LOCKED = 41
    NO_DISPLAY = 42
    ANOTHER_TOAST = 50
    INTERNAL_ERROR = 70
    NO_WEB_VIEW = 100


@dataclass(frozen=True)
class Outcome:
    exit_code: int
    output: str

    def without(self, *secrets: str) -> "Outcome":
        """One short line, safe to log and store: a page or a library may quote the URL."""
        text = re.sub(r"(?<=/device/)[^/\s]+", "[token]", self.output)
        for secret in filter(None, secrets):
            text = text.replace(secret, "[token]")
        line = "".join(char if char.isprintable() else " " for char in text[:MAX_OUTPUT])
        return Outcome(self.exit_code, line)
