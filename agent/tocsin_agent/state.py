"""What the agent remembers between runs: one private file, replaced whole."""

import json
import os
import sys
import uuid
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from tocsin_agent.errors import AgentError
from tocsin_agent.machine import Machine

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
    # Random, not the board's: two users of one computer would otherwise be one host.
    identity: str = field(default_factory=lambda: str(uuid.uuid4()))
    machine: Machine = field(default_factory=Machine)
    # Whether the folder came from another computer, until the server has been told.
    copied: bool = False
    url: str = ""
    enroll_secret: str = field(default="", repr=False)
    node_key: str = field(default="", repr=False)
    token: str = field(default="", repr=False)
    token_made_at: float = 0
    results: dict[str, Result] = field(default_factory=dict)

    @property
    def hardware_uuid(self) -> str:
        return self.machine.uuid or self.identity

    def on(self, machine: Machine) -> "State":
        """On another computer, it keeps only the means to enrol as a new host."""
        if machine.differs_from(self.machine):
            return State(
                machine=machine, copied=True, url=self.url, enroll_secret=self.enroll_secret
            )
        return replace(self, machine=machine.filled_from(self.machine))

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
            if "hardware_uuid" in stored:  # What 0.1.0 called it.
                stored["identity"] = stored.pop("hardware_uuid")
            machine = Machine(**stored.pop("machine", {}))
            return State(**stored, machine=machine, results=results)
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
