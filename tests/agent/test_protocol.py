import ssl
import stat
from dataclasses import replace

import pytest
import trustme
from tocsin_agent.agent import MAX_BACKOFF, Agent, SecretRefused, wait_after
from tocsin_agent.errors import ServerError
from tocsin_agent.outcome import Exit, Outcome
from tocsin_agent.state import DELIVERED_RESULTS_KEPT, Result, State

from tests.agent.fake_server import SECRET, FakeServer


@pytest.fixture
def shown():
    return []


@pytest.fixture
def start(server, folder, shown):
    """Each call is a restart of the agent on the same folder."""

    def display(url):
        shown.append(url)
        return Outcome(Exit.DISPLAYED, "Displayed.")

    return lambda show=display, secret=SECRET: Agent(folder, server.url, secret, show)


def test_the_token_is_posted_before_the_first_fetch(start, server, shown):
    execution = server.queue()
    start().poll()
    assert server.calls == ["enroll", "device_token", "config", "scripts/request", "scripts/result"]
    assert shown == [server.page_url()]
    assert server.results[execution]["exit_code"] == 0


def test_a_restart_enrols_again_but_keeps_its_key_if_the_secret_has_changed(start, server):
    start().poll()
    server.secret = "another"
    server.calls.clear()
    agent = start()
    agent.poll()
    agent.poll()
    assert server.calls == ["enroll", "config", "config"]


def test_state_is_private(start, folder):
    start().poll()
    assert stat.S_IMODE(folder.file.stat().st_mode) == 0o600
    assert stat.S_IMODE(folder.path.stat().st_mode) == 0o700


def test_after_a_401_it_enrols_again_as_the_same_host(start, server):
    agent = start()
    agent.poll()
    server.node_key = server.token = "forgotten"
    with pytest.raises(ServerError):
        agent.poll()
    agent.poll()
    assert server.enrolled == [server.enrolled[0]] * 2
    assert server.token != "forgotten"


def test_an_outage_is_no_reason_to_enrol_again(start, server):
    agent = start()
    server.refusals["config"] = 503
    with pytest.raises(ServerError):
        agent.poll()
    agent.poll()
    assert len(server.enrolled) == 1


def test_a_mistyped_secret_does_not_spoil_a_working_enrolment(start, folder):
    start().poll()
    before = folder.load()
    with pytest.raises(SecretRefused):
        start(secret="open-sesam").run(interval=0.01)
    assert folder.load() == before


@pytest.mark.parametrize(("minutes", "rotated"), [(10, False), (50, True), (600, True), (-5, True)])
def test_an_old_token_is_replaced(start, server, folder, minutes, rotated):
    start().poll()
    server.secret = "another"  # Or the restart would enrol, and replace the token anyway.
    state = folder.load()
    folder.save(replace(state, token_made_at=state.token_made_at - minutes * 60))
    start().poll()
    assert (server.token != state.token) is rotated


def test_a_token_that_the_server_refuses_is_replaced(start, server, folder):
    start().poll()
    server.token = server.secret = "another"
    start().poll()
    assert server.token == folder.load().token


def test_an_execution_that_the_server_settled_is_skipped(start, server, shown):
    agent = start()
    server.queue(exit_code=-5)
    agent.poll()
    stale = server.token
    agent.poll()
    assert (shown, server.results) == ([], {})
    assert server.token != stale


def test_a_withdrawn_execution_does_not_hold_up_the_next(start, server):
    server.queue()
    second = server.queue()
    server.refusals["scripts/request"] = 404
    start().poll()
    assert list(server.results) == [second]


def test_a_result_survives_an_outage_and_a_restart(start, server, shown):
    execution = server.queue()
    server.refusals["scripts/result"] = 503
    with pytest.raises(ServerError):
        start().poll()
    server.scripts.clear()
    start().poll()
    assert server.results[execution]["exit_code"] == 0
    assert len(shown) == 1


def test_an_execution_listed_again_is_answered_and_not_shown(start, server, shown):
    execution = server.queue()
    start().poll()
    server.results.clear()
    start().poll()
    assert server.results[execution]["exit_code"] == 0
    assert len(shown) == 1


def test_a_crash_while_showing_is_reported_and_not_repeated(start, server, shown):
    def crash(url):
        raise SystemExit

    execution = server.queue()
    with pytest.raises(SystemExit):
        start(crash).poll()
    start().poll()
    assert (shown, server.results[execution]["exit_code"]) == ([], -1)


@pytest.mark.parametrize("url", [None, "", 7, "https://elsewhere.invalid/device/t/notifications/1"])
def test_it_runs_no_script_and_opens_no_foreign_page(start, server, shown, tmp_path, url):
    execution = server.queue(notification_url=url, script_contents=f"touch {tmp_path}/ran")
    start().poll()
    assert (shown, server.results[execution]["exit_code"]) == ([], 2)
    assert not (tmp_path / "ran").exists()


def test_the_token_stays_out_of_results_and_logs(start, server, caplog):
    execution = server.queue()
    start(lambda url: Outcome(Exit.HTTP_ERROR, f"{url}\0{server.token}")).poll()
    expected = f"{server.url}/device/[token]/notifications/1 [token]"
    assert server.results[execution]["output"] == expected
    assert expected in caplog.text
    assert server.token not in caplog.text


@pytest.mark.parametrize("status", [301, 302, 307])
def test_a_redirect_is_not_followed(start, server, status):
    server.refusals["enroll"] = status
    with pytest.raises(ServerError, match="follows no redirect"):
        start().poll()
    assert server.calls == ["enroll"]


def test_the_secret_goes_only_to_a_trusted_certificate(folder, shown, monkeypatch):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    with FakeServer(tls) as server, authority.cert_pem.tempfile() as trusted:
        agent = Agent(folder, server.url, SECRET, shown.append)
        with pytest.raises(ServerError, match="certificate verify failed"):
            agent.poll()
        assert server.calls == []
        monkeypatch.setenv("SSL_CERT_FILE", trusted)
        agent.poll()
        assert len(server.enrolled) == 1


def test_failures_back_off_up_to_a_limit():
    assert wait_after(0, 5) == 5
    assert 20 <= wait_after(3, 5) <= 40
    assert MAX_BACKOFF / 2 <= wait_after(100_000, 5) <= MAX_BACKOFF


def test_only_delivered_results_are_forgotten():
    state = State(results={str(n): Result(0, "", delivered=n > 0) for n in range(500)})
    state.forget_old_results()
    assert state.undelivered() == ["0"]
    assert len(state.results) == DELIVERED_RESULTS_KEPT + 1
    assert "499" in state.results
