import json
import os
import sys
from dataclasses import asdict
from pathlib import Path

from tocsin.local.mailbox.stand_ins.setup import VARIABLE, StandIns
from tocsin.local.ports import LOOPBACK, answers_http, free_port, require_free
from tocsin.local.process import Process
from tocsin.local.server import Server


class LocalMailbox(Server):
    def __init__(
        self, folder: Path, port: int = 0, smtp_port: int = 0, stand_ins: StandIns | None = None
    ) -> None:
        self.stand_ins = stand_ins
        self.folder = folder.absolute()
        self.port = port or free_port()
        self.smtp_port = smtp_port or free_port()
        self.url = f"http://{LOOPBACK}:{self.port}"
        self.smtp_url = f"smtp://{LOOPBACK}:{self.smtp_port}"
        super().__init__(Process("mailbox", self.folder))

    def answers(self) -> bool:
        return answers_http(self.port, "/")

    def _launch(self) -> None:
        require_free(self.port, "the mailbox's page")
        require_free(self.smtp_port, "the mailbox's SMTP server")
        arguments = map(str, (self.folder / "messages", self.smtp_port, self.port))
        command = [sys.executable, "-P", "-m", "tocsin.local.mailbox", *arguments]
        stand_ins = json.dumps(asdict(self.stand_ins)) if self.stand_ins else ""
        self.process.spawn(command, os.environ | {VARIABLE: stand_ins})
