"""The `tocsin-agent` command."""

import argparse
import logging
import os
import signal
import socket
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from tocsin_agent import autostart, client, locks
from tocsin_agent.agent import Agent
from tocsin_agent.errors import AgentError, ServerError
from tocsin_agent.launcher import Launcher
from tocsin_agent.state import State, StateFolder, default_folder
from tocsin_agent.urls import server_url

log = logging.getLogger(__name__)

DEFAULT_INTERVAL = 5.0
LOCK_PATIENCE = 0.3  # `status` takes the lock for an instant.


def run(options: argparse.Namespace, folder: StateFolder) -> int:
    """show this server's toasts until stopped (the default)"""
    url, secret = _server_and_secret(options, folder.load())
    folder.create()
    with (
        locks.hold(folder.agent_lock, LOCK_PATIENCE),
        closing(Launcher(url, folder.toast_lock)) as launcher,
    ):
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            log.info("Asking %s for toasts every %g s.", url, options.interval)
            Agent(folder, url, secret, launcher.show).run(options.interval)
        except KeyboardInterrupt:
            return 0


def install(options: argparse.Namespace, folder: StateFolder) -> int:
    """enrol, then start now and at every login"""
    saved = folder.load()
    url, secret = _server_and_secret(options, saved)
    if (url, secret) != (saved.url, saved.enroll_secret):
        folder.create()
        with locks.hold(folder.agent_lock, LOCK_PATIENCE):
            Agent(folder, url, secret, Launcher(url, folder.toast_lock).show).enrol()
    autostart.install(folder.path, options.interval)
    print("The agent is started, and will start at every login.")
    return 0


def uninstall(_options: argparse.Namespace, folder: StateFolder) -> int:
    """no longer start at login"""
    if autostart.is_installed():
        autostart.uninstall()
    print(f"The agent does not start at login. Its enrolment, if any, stays in {folder.path}.")
    return 0


def status(_options: argparse.Namespace, folder: StateFolder) -> int:
    """say how it is doing; exits 0 if it is running and the server answers"""
    state = folder.load()
    if not state.url:
        print(f"Not enrolled: {folder.path} has no server.")
        return 1
    running = locks.is_held(folder.agent_lock)
    try:
        client.call("HEAD", f"{state.url}/api/fleet/orbit/ping", "a ping")
        fault = ""
    except ServerError as error:
        fault = str(error)
    last = next(reversed(state.results.values()), None)
    facts = {
        "Server": state.url,
        "Reachable": f"no. {fault}" if fault else "yes",
        "Hostname": socket.gethostname(),
        "Serial": state.machine.serial or "unknown",
        "Hardware uuid": state.hardware_uuid,
        "Running": "yes" if running else "no",
        "Starts at login": "yes" if autostart.is_installed() else "no",
        "Last toast": f"exit {last.exit_code}. {last.output}" if last else "none",
        "Unsent results": len(state.undelivered()),
        "State folder": folder.path,
    }
    for name, value in facts.items():
        print(f"{name + ':':17}{value}")
    return 0 if running and not fault else 1


COMMANDS = {command.__name__: command for command in (run, install, uninstall, status)}


def _server_and_secret(options: argparse.Namespace, saved: State) -> tuple[str, str]:
    typed_url = options.url or os.environ.get("TOCSIN_URL") or saved.url
    if not typed_url:
        raise AgentError("Not enrolled yet. Give --url and an enrol secret; see --help.")
    url = server_url(typed_url)
    if options.enroll_secret_file:
        try:
            secret = options.enroll_secret_file.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise AgentError(f"Save {options.enroll_secret_file} as UTF-8.") from None
        if not secret.strip():
            raise AgentError(f"{options.enroll_secret_file} is empty.")
    else:
        secret = options.enroll_secret or os.environ.get("TOCSIN_ENROLL_SECRET", "")
    # One server's secret is never offered to another.
    secret = secret.strip() or (saved.enroll_secret if url == saved.url else "")
    if not secret:
        raise AgentError(
            f"Enrolling with {url} needs --enroll-secret-file, --enroll-secret "
            "or TOCSIN_ENROLL_SECRET."
        )
    return url, secret


def seconds(typed: str) -> float:
    if not 0.01 <= float(typed) <= 600:
        raise argparse.ArgumentTypeError("must be from 0.01 to 600 seconds")
    return float(typed)


def _parser() -> argparse.ArgumentParser:
    summary = "\n".join(f"  {name:11}{command.__doc__}" for name, command in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="tocsin-agent",
        description=f"Show a Tocsin server's toasts on this computer.\n\ncommands:\n{summary}",
        epilog="The URL and the secret are remembered after the first enrolment.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "command", nargs="?", choices=COMMANDS, default="run", metavar="COMMAND", help="see above"
    )
    parser.add_argument("--url", help="the server's public URL (or TOCSIN_URL)")
    secret = parser.add_mutually_exclusive_group()
    secret.add_argument(
        "--enroll-secret", metavar="SECRET", help="the enrol secret (or TOCSIN_ENROLL_SECRET)"
    )
    secret.add_argument(
        "--enroll-secret-file",
        metavar="FILE",
        type=Path,
        help="a file that holds it, which keeps it out of the process list",
    )
    parser.add_argument(
        "--state-dir",
        metavar="DIR",
        type=Path,
        default=default_folder(),
        help="where the enrolment is kept (default: %(default)s)",
    )
    parser.add_argument(
        "--interval",
        metavar="SECONDS",
        type=seconds,
        default=DEFAULT_INTERVAL,
        help="time between polls (default: %(default)g)",
    )
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%F %T")
    try:
        return COMMANDS[options.command](options, StateFolder(options.state_dir))
    except (AgentError, OSError) as error:
        print(f"tocsin-agent: {error}", file=sys.stderr)
        return 1
