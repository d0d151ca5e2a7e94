import socket
import subprocess
import sys

import pytest

from tocsin.local.folder import hold, publish

pytestmark = pytest.mark.settings(worker=False)


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


async def test_the_local_key_goes_to_the_local_stack_and_nowhere_else(
    shell, stack, tmp_path, closed_port
):
    with hold(tmp_path), publish(tmp_path, {"api_url": stack.url, "api_key": stack.key}):
        proxied = {"http_proxy": closed_port, "no_proxy": None, "NO_PROXY": None}
        assert "tests" in await shell.out("keys list", **proxied)
        assert "tests" in await shell.out("keys list", TOCSIN_URL=f"{stack.url}/")
        assert "set TOCSIN_API_KEY" in await shell.error("keys list", TOCSIN_URL=closed_port)


async def test_no_server_is_one_line_that_says_what_to_do(shell, closed_port):
    assert "tocsin dev" in await shell.error("why ada")
    for url, key, cause in [
        (closed_port, "k", f"cannot reach {closed_port}"),
        (closed_port.removeprefix("http://"), "k", "must be a URL"),
        (closed_port, "k\nk", "copy it again"),
    ]:
        error = await shell.error("why ada", TOCSIN_URL=url, TOCSIN_API_KEY=key)
        assert cause in error
        assert error.count("\n") == 1


async def test_a_key_works_within_its_scopes_until_it_is_revoked(tocsin):
    key = (await tocsin.out("keys create '[red]ci' --scope read")).strip()
    assert "No digest" in await tocsin.out("digests list", TOCSIN_API_KEY=key)
    assert "lacks the admin scope" in await tocsin.error("keys list", TOCSIN_API_KEY=key)
    [line] = [line for line in (await tocsin.out("keys list")).splitlines() if "[red]ci" in line]
    await tocsin.out(f"keys revoke {line.split()[0]}")
    assert "revoked" in await tocsin.error("digests list", TOCSIN_API_KEY=key)


async def test_the_first_key_needs_only_the_database(shell, stack, database_url):
    shell.env["TOCSIN_DATABASE_URL"] = database_url
    made = await shell.json("keys create first --scope admin")
    as_first = {"TOCSIN_URL": stack.url, "TOCSIN_API_KEY": made["key"]}
    assert "first" in await shell.out("keys list", **as_first)
    await shell.out(f"keys revoke {made['id']}")
    assert (await shell.json("keys list"))["items"][-1]["revoked_at"]

    assert "name:" in await shell.error("keys create ''")
    unmigrated = database_url.rpartition("/")[0] + "/postgres"
    assert "tocsin migrate" in await shell.error("keys list", TOCSIN_DATABASE_URL=unmigrated)
    assert "hunter2" not in await shell.error("keys list", TOCSIN_DATABASE_URL="pg:/a:hunter2@b")


def test_the_command_line_starts_without_loading_the_server():
    code = "import sys, tocsin.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"fastapi", "temporalio", "sqlalchemy", "psycopg", "pydantic"} & {*loaded}
