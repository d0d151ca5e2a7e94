"""The demo's events: the latest commits of a git repository."""

import re
import subprocess
from pathlib import Path
from typing import Any

COMMITS = 5

_FORGE = re.compile(r"(github\.com|gitlab\.com|codeberg\.org)[:/]([\w./-]+?)(?:\.git)?/?$")


class NoCommits(Exception):
    pass


def commit_events(repository: Path) -> list[dict[str, Any]]:
    """Oldest first. A shallow clone gives as many as it has."""
    fields = "--format=%h%n%H%n%an%n%s%n%b"
    log = _git(repository, "log", f"-{COMMITS}", "-z", "--no-show-signature", fields)
    name = Path(_git(repository, "rev-parse", "--absolute-git-dir").strip().removesuffix(".git"))
    forge = _FORGE.search(_git(repository, "config", "--default=", "remote.origin.url").strip())
    events = []
    for entry in reversed(log.split("\0")[:-1]):
        short, full, author, subject, message = entry.split("\n", 4)
        # An email wraps its own lines.
        message = re.sub(r"(?<=\S)\n(?=\w)", " ", message)
        url = f"https://{forge[1]}/{forge[2]}/commit/{full}" if forge else None
        events.append(_event(name.name, short, author, subject, message, url))
    return events


def sample_events() -> list[dict[str, Any]]:
    """For a copy of Tocsin that came without its history."""
    message = "Run `make demo REPO=path` to see real commits here."
    return [
        _event("sample", f"{number:07}", "Sample Author", f"Sample commit {number}", message, None)
        for number in range(1, COMMITS + 1)
    ]


def _event(
    repository: str, short: str, author: str, subject: str, message: str, url: str | None
) -> dict[str, Any]:
    data = {"repository": repository, "author": author, "subject": subject, "message": message}
    data = {name: text.strip()[:1000] for name, text in data.items()}
    return {"type": "commit", "url": url, "data": data | {"hash": short}}


def _git(repository: Path, *arguments: str) -> str:
    command = ["git", "-C", str(repository), "-c", "i18n.logOutputEncoding=UTF-8", *arguments]
    try:
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    except FileNotFoundError:
        raise NoCommits("git is not installed") from None
    if done.returncode:
        raise NoCommits(done.stderr.strip().partition("\n")[0].removeprefix("fatal: "))
    return done.stdout
