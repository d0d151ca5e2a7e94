"""Files that hold secrets, and files that serve as locks."""

import fcntl
import os
import secrets
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import IO


def write_private(path: Path, content: bytes) -> None:
    """Replace `path` in one step with a file that only this user can read."""
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as draft:
        draft.write(content)
        draft.flush()
        os.fsync(draft.fileno())
    Path(draft.name).replace(path)


def kept_secret(path: Path, make: Callable[[], str] = lambda: secrets.token_hex(32)) -> str:
    """The secret in `path`, which is made on first use."""
    if not path.exists():
        write_private(path, make().encode())
    return path.read_text().strip()


def try_lock(file: IO[str]) -> bool:
    """Take the lock, which lasts until every process that shares `file` closes it or dies."""
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
