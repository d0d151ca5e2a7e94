import asyncio
import json
import shlex

import pytest
from typer.testing import CliRunner

from tocsin.cli import app


class Shell:
    """Runs `tocsin` in a thread, so that the stack in the test's loop can answer it."""

    def __init__(self, folder):
        self.env = dict.fromkeys(("TOCSIN_URL", "TOCSIN_API_KEY", "TOCSIN_DATABASE_URL"))
        self.env |= {"TOCSIN_DATA_DIR": str(folder)}

    async def run(self, command, stdin=None, **env):
        options = {"input": stdin, "env": self.env | env, "catch_exceptions": False}
        return await asyncio.to_thread(CliRunner().invoke, app, shlex.split(command), **options)

    async def out(self, command, **options):
        result = await self.run(command, **options)
        assert result.exit_code == 0, result.output
        return result.stdout

    async def json(self, command, **options):
        return json.loads(await self.out(f"{command} --json", **options))

    async def error(self, command, **options):
        result = await self.run(command, **options)
        assert (result.exit_code, result.stdout) == (1, "")
        return result.stderr


@pytest.fixture
def shell(tmp_path):
    """With no server to talk to."""
    return Shell(tmp_path)


@pytest.fixture
def tocsin(shell, forum):
    shell.env |= {"TOCSIN_URL": forum.url, "TOCSIN_API_KEY": forum.key}
    return shell
