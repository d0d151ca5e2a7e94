"""What the agent remembers between runs: one private file, replaced whole."""

import json
import os
import sys
import uuid
from dataclasses import asdict, dataclass, field
from pathlib import Path

from tocsin_agent.errors import AgentError

DELIVERED_RESULTS_KEPT = 200


def default_folder() -> Path:
    if sys.platform == "win32":
        base = Path(os.environ["LOCALAPPDATA"])
    elif sys.platform == "darwin":
        base = Path.home() / "Library" / "Application Support"
    else:
        base = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
    return base / "tocsin-agent"


@dataclass
class Result:
    exit_code: int
    output: str
    runtime: int = 0
    delivered: bool = False


@dataclass
class State:
    # Random, not the board's: two users of one computer, or two clones of one disk image,
    # would otherwise be one host and keep replacing each other's key.
    hardware_uuid: str = field(default_factory=lambda: str(uuid.uuid4()))
    url: str = ""
    enroll_secret: str = field(default="", repr=False)
    node_key: str = field(default="", repr=False)
    token: str = field(default="", repr=False)
    token_made_at: float = 0
    results: dict[str, Result] = field(default_factory=dict)

    def undelivered(self) -> list[str]:
        return [execution for execution, result in self.results.items() if not result.delivered]

    def forget_old_results(self) -> None:
        delivered = [execution for execution, result in self.results.items() if result.delivered]
        for execution in delivered[:-DELIVERED_RESULTS_KEPT]:
            del self.results[execution]


class StateFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().absolute()
        self.file = self.path / "state.json"
        self.agent_lock = self.path / "agent.lock"
        self.toast_lock = self.path / "toast.lock"

    def create(self) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)

    def load(self) -> State:
        try:
            stored = json.loads(self.file.read_bytes())
            results = {key: Result(**value) for key, value in stored.pop("results").items()}
            return State(**stored, results=results)
        except FileNotFoundError:
            return State()
        except (ValueError, TypeError, KeyError, AttributeError):
            raise AgentError(f"{self.file} is damaged. Delete it and enrol again.") from None

    def save(self, state: State) -> None:
        draft = self.file.with_suffix(".new")
        descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
        with os.fdopen(descriptor, "w") as file:
            json.dump(asdict(state), file, indent=1)
            file.flush()
            os.fsync(descriptor)
        draft.replace(self.file)
