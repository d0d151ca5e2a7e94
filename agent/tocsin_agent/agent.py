"""The agent's side of the protocol: enrol, keep a device token, poll, show, report."""

import logging
import platform
import random
import socket
import time
import uuid
from collections.abc import Callable
from typing import Any, NoReturn

from tocsin_agent import client
from tocsin_agent.errors import AgentError, ServerError
from tocsin_agent.machine import Machine, this_machine
from tocsin_agent.outcome import Exit, Outcome
from tocsin_agent.state import Result, StateFolder
from tocsin_agent.urls import belongs_to

log = logging.getLogger(__name__)

TOKEN_ROTATION = 45 * 60  # The server accepts a token for an hour.
TOKEN_CHECK = 5 * 60
MAX_BACKOFF = 5 * 60
URL_UNRESOLVED = -5  # The server's own result when it holds no fresh token for this host.


class SecretRefused(AgentError):
    """The server does not know the enrol secret."""


def wait_after(failures: int, interval: float) -> float:
    """Seconds until the next poll. Jitter keeps laptops from returning all at once."""
    if not failures:
        return interval
    ceiling = min(interval * (1 << min(failures, 20)), MAX_BACKOFF)
    return max(interval, ceiling * random.uniform(0.5, 1))


class Agent:
    def __init__(
        self,
        folder: StateFolder,
        url: str,
        enroll_secret: str,
        show: Callable[[str], Outcome],
        machine: Machine | None = None,
    ) -> None:
        self._folder = folder
        self._state = folder.load().on(machine or this_machine())
        self._has_introduced_itself = False
        self._url = url
        self._enroll_secret = enroll_secret
        self._show = show
        self._token_checked_at = 0.0

    def run(self, interval: float) -> NoReturn:
        failures = 0
        while True:
            try:
                self.poll()
            except (AgentError, OSError) as error:
                # A secret that has never worked is a typing mistake; waiting will not mend it.
                if isinstance(error, SecretRefused) and not self._has_enrolled_before():
                    raise
                failures += 1
                log.warning("%s Trying again.", error)
            else:
                if failures:
                    log.info("The server answers again.")
                failures = 0
            time.sleep(wait_after(failures, interval))

    def poll(self) -> None:
        """One round. It may fail anywhere: the next one starts from what was saved."""
        if not (self._state.node_key and self._has_enrolled_before()):
            self.enrol()
        elif not self._has_introduced_itself:
            self._introduce_itself()
        for execution_id in self._state.undelivered():
            self._deliver(execution_id)
        self._keep_token_fresh()
        for execution_id in self._pending():
            if execution_id in self._state.results:
                self._deliver(execution_id)
            else:
                self._execute(execution_id)

    def enrol(self) -> None:
        """Get a node key. The saved URL and secret change only once the new ones have worked."""
        state, hostname = self._state, socket.gethostname()
        self._folder.save(state)  # If the reply is lost, the next try is still the same host.
        try:
            reply = client.post(
                self._url,
                "enroll",
                enroll_secret=self._enroll_secret,
                # One server's key is never shown to another.
                orbit_node_key=state.node_key if state.url == self._url else "",
                osquery_identifier=state.identity,
                copied=state.copied,
                hardware_uuid=state.hardware_uuid,
                hardware_serial=state.machine.serial,
                hostname=hostname,
                computer_name=hostname,
                platform=platform.system().lower(),
            )
        except ServerError as error:
            if error.status == 401:
                raise SecretRefused(
                    "The server refused the enrol secret. It must be its TOCSIN_ENROLL_SECRET."
                ) from None
            raise
        node_key = reply.get("orbit_node_key")
        if not node_key or not isinstance(node_key, str):
            raise ServerError("The answer to enroll has no node key. Is this Tocsin's URL?")
        state.url, state.enroll_secret = self._url, self._enroll_secret
        state.node_key, state.token, state.copied = node_key, "", False
        self._has_introduced_itself = True
        self._folder.save(state)
        log.info(
            "Enrolled with %s: hostname %s, serial %s, hardware uuid %s",
            *(self._url, hostname, state.machine.serial or "unknown", state.hardware_uuid),
        )

    def _introduce_itself(self) -> None:
        """A new key at each start brings the name up to date, and gives away a perfect clone."""
        try:
            self.enrol()
        except SecretRefused:
            log.warning("The enrol secret has changed. The agent goes on with the key that it has.")
            self._has_introduced_itself = True

    def _has_enrolled_before(self) -> bool:
        return (self._state.url, self._state.enroll_secret) == (self._url, self._enroll_secret)

    def _post(self, route: str, **fields: object) -> dict[str, Any]:
        try:
            return client.post(self._url, route, orbit_node_key=self._state.node_key, **fields)
        except ServerError as error:
            if error.status == 401:
                self._state.node_key = ""
            raise

    def _keep_token_fresh(self) -> None:
        # The wall clock, because the monotonic one stands still while a laptop sleeps.
        state, now = self._state, time.time()
        if state.token and 0 <= now - state.token_made_at < TOKEN_ROTATION:
            if 0 <= now - self._token_checked_at < TOKEN_CHECK:
                return
            if client.accepts_token(self._url, state.token):
                self._token_checked_at = now
                return
        token = str(uuid.uuid4())
        self._post("device_token", device_auth_token=token)
        state.token, state.token_made_at = token, now
        self._token_checked_at = now
        self._folder.save(state)

    def _pending(self) -> list[str]:
        match self._post("config"):
            case {"notifications": {"pending_script_execution_ids": list(ids)}}:
                return [execution_id for execution_id in ids if isinstance(execution_id, str)]
            case _:
                return []

    def _execute(self, execution_id: str) -> None:
        """Show the page that the execution names. Its script is never looked at."""
        self._keep_token_fresh()
        try:
            script = self._post("scripts/request", execution_id=execution_id)
        except ServerError as error:
            if error.status == 404:  # Withdrawn since it was listed.
                return
            raise
        if script.get("exit_code") is not None:
            if script["exit_code"] == URL_UNRESOLVED:
                self._state.token = ""
            return

        # Saved first, so that a crash with the toast up is reported and not shown again.
        self._record(execution_id, Result(Exit.INTERRUPTED, "The agent stopped while showing it."))
        started = time.monotonic()
        outcome = self._open(script.get("notification_url")).without(self._state.token)
        runtime = round(time.monotonic() - started)
        self._record(execution_id, Result(outcome.exit_code, outcome.output, runtime))
        level = logging.INFO if outcome.exit_code == Exit.DISPLAYED else logging.WARNING
        log.log(level, "Toast %r: exit %d. %s", execution_id, outcome.exit_code, outcome.output)
        if outcome.exit_code == Exit.HTTP_ERROR:
            self._token_checked_at = 0
        self._deliver(execution_id)

    def _open(self, url: object) -> Outcome:
        if not url or not isinstance(url, str):
            return Outcome(Exit.BAD_INVOCATION, "It names no page, and this agent runs no scripts.")
        if not belongs_to(self._url, url):
            return Outcome(
                Exit.BAD_INVOCATION,
                f"The page is not under {self._url}. "
                "The agent's URL must be the server's TOCSIN_PUBLIC_URL.",
            )
        return self._show(url)

    def _record(self, execution_id: str, result: Result) -> None:
        self._state.results[execution_id] = result
        self._folder.save(self._state)

    def _deliver(self, execution_id: str) -> None:
        result = self._state.results[execution_id]
        self._post(
            "scripts/result",
            execution_id=execution_id,
            exit_code=result.exit_code,
            output=result.output,
            runtime=result.runtime,
        )
        result.delivered = True
        self._state.forget_old_results()
        self._folder.save(self._state)
