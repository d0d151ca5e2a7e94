"""The activity feed's words, as the built-in kinds write them."""

from collections.abc import Sequence

from kinds.base import Outcome, Toast
from rules.reasons import Reason, explain

MOST_NAMED = 5


def log_attempt(
    toast: Toast, outcome: Outcome, what: str, verb: tuple[str, str] = ("show", "Showed")
) -> None:
    """`verb` is as it follows "could not", and as it starts a sentence about the past."""
    what, why = f"{what} on {host_of(toast)}", explain(outcome.reason)
    if outcome.displayed:
        toast.log(f"{verb[1]} {what}.")
    elif outcome.execution_id:
        toast.log(f"Could not {verb[0]} {what}: {why}.")
    elif outcome.reason == Reason.DEFERRED:
        toast.log(f"Had to wait to {verb[0]} {what}: {why}.")


def host_of(toast: Toast) -> str:
    return toast.host.hostname or toast.host.hardware_uuid


def listed(names: Sequence[str]) -> str:
    if len(names) > MOST_NAMED:
        names = [*names[:MOST_NAMED], f"{len(names) - MOST_NAMED} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
