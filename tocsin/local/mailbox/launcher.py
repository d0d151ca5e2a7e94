import os
import sys
from pathlib import Path

from tocsin.local.ports import LOOPBACK, answers_http, free_port, require_free
from tocsin.local.process import Process
from tocsin.local.server import Server


class LocalMailbox(Server):
    def __init__(self, folder: Path, port: int = 0, smtp_port: int = 0) -> None:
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
        self.process.spawn(command, os.environ)
