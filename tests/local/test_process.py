import subprocess
import sys

import psutil
import pytest

from tests.local.processes import alive
from tests.support.waiting import wait_for
from tocsin.local.errors import StackError
from tocsin.local.process import Process

OWNER = """
import os, pathlib, sys
from tocsin.local.process import Process
server = Process("sleeper", pathlib.Path(sys.argv[1]))
server.spawn(["sleep", "600"], os.environ)
print(server.pid, flush=True)
input()
"""


def test_a_server_stops_when_its_owner_is_killed(tmp_path):
    command = [sys.executable, "-c", OWNER, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as owner:
        server = psutil.Process(int(owner.stdout.readline()))
        owner.kill()
    wait_for(lambda: not alive([server]), seconds=20)


def test_a_stale_pid_file_does_not_end_the_process_that_now_has_the_number(tmp_path):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, process_group=0) as bystander:
        (tmp_path / "server.pid").write_text(str(bystander.pid))
        Process("server", tmp_path).clear()
    assert bystander.returncode == 0


def test_a_server_that_cannot_start_shows_what_this_run_logged(tmp_path):
    server = Process("server", tmp_path)
    server.log.write_text("an earlier run\n")
    server.spawn(["/bin/sh", "-c", "echo the disk is full; exit 1"], {})
    with pytest.raises(StackError, match=r"server stopped at once.*\nthe disk is full"):
        server.wait_until(lambda: False)
