"""The activity feed's words for an attempt, as the built-in kinds write them."""

from kinds.base import Outcome, Toast


def log_attempt(toast: Toast, outcome: Outcome, what: str) -> None:
    if outcome.execution_id:
        toast.log(f"Showed {what}." if outcome.displayed else f"Could not show {what}.")
