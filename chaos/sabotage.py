"""Runs a worker with one safeguard taken out, to show that the checks can fail."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from unittest.mock import AsyncMock, patch
from uuid import uuid4

from channels.email.mime import to_parts
from tocsin.processes import run_worker


@dataclass(frozen=True)
class Sabotage:
    # What to put in the place of each name.
    swaps: dict[str, Callable[..., object]]
    sql: str | None = None


SABOTAGE = {
    "idempotency": Sabotage(
        {
            "channels.email.resend.header_safe_key": lambda _: uuid4().hex,
            "channels.email.smtp.to_parts": lambda email: to_parts(replace(email, id=uuid4())),
        }
    ),
    "recheck": Sabotage({"activities.delivery.recheck.recheck_item": lambda *_: None}),
    "host-lock": Sabotage(
        {"models.laptops.toasts.is_turn_of": AsyncMock(return_value=True)},
        "DROP INDEX one_script_at_a_time",
    ),
}

if __name__ == "__main__":
    for name, stand_in in SABOTAGE[sys.argv[1]].swaps.items():
        patch(name, stand_in).start()
    run_worker()
