"""The result of one check."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from rules.errors import Refusal


@dataclass(frozen=True)
class Finding:
    name: str
    status: Literal["ok", "warning", "failed"]
    detail: str
    remedy: str | None = None

    def __str__(self) -> str:
        return f"{self.name}: {self.detail.rstrip('.')}. {self.remedy or ''}".rstrip()


class Unfit(Refusal):
    """The process cannot run until these are mended."""

    def __init__(self, findings: list[Finding]) -> None:
        super().__init__("\n  ".join(["cannot start.", *map(str, findings)]))
        self.findings = findings


def require(findings: Iterable[Finding]) -> None:
    if failed := [finding for finding in findings if finding.status == "failed"]:
        raise Unfit(failed)
