"""A stack's data folder: who holds it, and the `dev.json` by which other programs find it."""

import fcntl
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypedDict

from tocsin.local.errors import StackError
from tocsin.local.files import try_lock, write_private

DEFAULT_FOLDER = Path(".tocsin")

_INFO = "dev.json"
_LOCK = "dev.lock"


class StackInfo(TypedDict):
    api_url: str
    api_key: str
    # Logs in to the console as that key, and does not hold it.
    console_url: str
    enroll_secret: str
    database_url: str
    temporal_address: str
    temporal_ui_url: str | None
    # None when it has nothing to catch.
    mailbox_url: str | None
    # None when TOCSIN_EMAIL_URL sends email elsewhere.
    smtp_url: str | None


@contextmanager
def hold(folder: Path) -> Iterator[None]:
    """Keep other stacks out of `folder`. The lock ends with this process, however that ends."""
    try:
        if not folder.exists():
            folder.mkdir(mode=0o700, parents=True)
            (folder / ".gitignore").write_text("*\n")
        lock = (folder / _LOCK).open("a")
    except OSError as error:
        raise StackError(
            f"Cannot keep data in {folder}: {error.strerror}. Choose another with --data-dir."
        ) from None
    with lock:
        if not try_lock(lock):
            time.sleep(0.5)  # It may only have been `find_stack`, taking a look.
            if not try_lock(lock):
                raise StackError(
                    f"A local stack is already running in {folder}. "
                    "Stop it, or give this one another --data-dir."
                )
        (folder / _INFO).unlink(missing_ok=True)
        yield


@contextmanager
def publish(folder: Path, info: StackInfo) -> Iterator[None]:
    write_private(folder / _INFO, json.dumps(info, indent=2).encode() + b"\n")
    try:
        yield
    finally:
        (folder / _INFO).unlink(missing_ok=True)


def remember_stack(folder: Path) -> None:
    """Let `find_stack` find this one from any directory."""
    with suppress(OSError):  # A stack works without a home folder to write in.
        _last_started().parent.mkdir(parents=True, exist_ok=True)
        write_private(_last_started(), bytes(folder.absolute()))


def find_stack() -> StackInfo | None:
    """The stack that runs in TOCSIN_DATA_DIR, else in ./.tocsin, else the last one started."""
    if chosen := os.environ.get("TOCSIN_DATA_DIR"):
        return _running_in(Path(chosen).expanduser())
    with suppress(OSError):
        return _running_in(DEFAULT_FOLDER) or _running_in(Path(_last_started().read_text()))
    return None


def _running_in(folder: Path) -> StackInfo | None:
    with suppress(OSError), (folder / _LOCK).open() as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            info: StackInfo = json.loads((folder / _INFO).read_bytes())
            return info
    return None


def _last_started() -> Path:
    state = os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state"
    return Path(state, "tocsin", "last-stack")
