"""A tour of Tocsin on a local stack of its own, through the public API alone."""

import argparse
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

import httpx
from codehost.events import all_events, for_the_digest
from demo_commits import NoCommits, commit_events, sample_events
from demo_laptop import enrol, pages_of, pages_url, press, start_agent, why_no_agent
from demo_site import serving

from tocsin.cli.output import counted, say
from tocsin.local import find_stack
from tocsin.local.errors import StackError
from tocsin.local.folder import remember_stack
from tocsin.local.ports import DEFAULT_API_PORT, is_free
from tocsin.local.process import Process
from tocsin.local.stack import LocalStack

EXAMPLES = Path(__file__).resolve().parent
PATIENCE_SECONDS = 90
# Numbers that are kept for fiction.
ON_CALL = {"ada": "+447700900101", "bo": "+447700900102", "cela": "+447700900103"}


class Tour:
    def __init__(self, stack: LocalStack, cleanup: ExitStack) -> None:
        self.folder, self.info = stack.folder, stack.info
        self.http = cleanup.enter_context(httpx.Client(trust_env=False, timeout=30))
        self.agent = Process("agent", self.folder)
        cleanup.callback(self.agent.stop)
        # What Ada's toast pages start with, if no agent shows them.
        self.pages: str | None = None
        self.site = cleanup.enter_context(serving(EXAMPLES / "codehost" / "static"))

    def run(self, commits: list[dict[str, Any]]) -> None:
        self.set_up()
        newest = self.post_commits(commits)
        self.show_immediate_email()
        self.show_digest(len(commits))
        # While Bo's email waits for its second attempt.
        self.post_code_host_events()
        self.show_retry(commits[0]["data"]["repository"])
        self.show_code_host()
        campaign = self.show_campaign()
        self.show_escalation()
        self.show_where_to_go(newest, campaign)

    def set_up(self) -> None:
        heading("Sample users, in several languages and zones, and a made-up code host's brand")
        self.tocsin("users", "import", "examples/users.csv", "--topic", "staff")
        self.tocsin("types", "apply", "examples/types.yaml", "examples/codehost")
        self.api("PUT", "/v1/brand", {"logo_url": f"{self.site}/logo.png"})
        for user, mode in {"ada": "immediate", "bo": "immediate", "dani": "weekly"}.items():
            self.api("PUT", f"/v1/users/{user}/preferences/commit", {"email_mode": mode})

    def post_commits(self, commits: list[dict[str, Any]]) -> dict[str, Any]:
        heading(f"{counted(len(commits), 'commit')}, each posted as an event to the topic staff")
        refusal = {"to": "bo@example.org"}
        self.http.post(f"{self.info['mailbox_url']}/api/refusals", json=refusal).raise_for_status()
        posted = []
        for event in commits:
            posted.append(self.api("POST", "/v1/notifications", event | {"topic": "staff"}))
            say(f"  {event['data']['hash']} {event['data']['subject'][:80]}")
        return dict(posted[-1])

    def show_immediate_email(self) -> None:
        heading("Ada takes each one at once")
        link("Her email", self.newest_mail("ada")["url"])

    def show_digest(self, events: int) -> None:
        heading("Cela takes a daily digest, in Polish. We do not wait for 08:00 in Warsaw")
        self.wait_for_digest("cela", events)
        self.tocsin("digests", "send", "cela")
        link("Her digest", self.newest_mail("cela")["url"])

    def post_code_host_events(self) -> None:
        for event in all_events(datetime.now(UTC)):
            self.api("POST", "/v1/notifications", event)
        self.wait_for_digest("ada", len(for_the_digest()))
        for digest in self.items("/v1/users/ada/digests"):
            self.api("POST", f"/v1/users/ada/digests/{quote(digest['key'], safe='')}/send")

    def show_code_host(self) -> None:
        heading("The code host's own email, from examples/codehost")
        wait_for("both comments", lambda: len(self.mail("ada", "(#42)")) == 2)
        for name, user, subject in [
            ("A thread", "ada", "(#42)"),
            ("In German", "bo", "(#42)"),
            ("A failed build", "ada", "Build 318"),
            ("An invitation", "guest", ""),
            ("In Hebrew", "guest.he", ""),
            ("A reset", "ada", "Reset your password"),
            ("An invoice", "ada", "invoice 2041"),
            ("A digest", "ada", "Your daily digest"),
        ]:
            link(name, self.newest_mail(user, subject)["url"])

    def show_retry(self, repository: str) -> None:
        heading("The mailbox refused Bo's first email. A timer tries it again after 10 s")

        def retried() -> list[Any]:
            return [
                d for d in self.items("/v1/deliveries?user=bo&status=sent") if d["attempts"] > 1
            ]

        [delivery] = wait_for("Bo's second attempt", retried)
        self.tocsin("why", "bo", delivery["notification_id"])
        link("His email", self.newest_mail("bo", f"{repository}: ")["url"])

    def show_campaign(self) -> str:
        heading("Everyone is asked to restart. Ada has a laptop, so she gets a toast")
        obstacle = why_no_agent()
        if obstacle:
            enrol(self.info)
        else:
            start_agent(self.agent, self.folder, self.info)
        [host] = wait_for(f"the laptop to enrol (see {self.agent.log})", self.hosts)
        self.api("PATCH", f"/v1/hosts/{host['id']}", {"owner": "ada"})

        deadline = datetime.now(UTC) + timedelta(days=3)
        event = {"type": "restart", "topic": "staff", "data": {"day": str(deadline.date())}}
        campaign: str = self.api("POST", "/v1/notifications", event)["id"]
        self.show_toast(host, obstacle)

        heading("The others are emailed. The demo answers for Bo, and reads it for Cela")
        emailed = f"/v1/notifications/{campaign}/coverage?status=emailed"
        wait_for("the campaign's emails", lambda: len(self.items(emailed)) >= 4)
        self.api("POST", f"{self.newest_item('bo')}/actions", {"action": "restarted"})
        self.api("POST", f"{self.newest_item('cela')}/read")
        self.tocsin("coverage", campaign)
        link("Answer as Dani", self.newest_mail("dani")["url"])
        return campaign

    def show_toast(self, host: dict[str, Any], obstacle: str | None) -> None:
        path = f"/v1/hosts/{host['id']}/notifications"
        [toast] = wait_for("the toast", lambda: self.items(path))
        if not obstacle:
            [toast] = wait_for(
                "the agent's result",
                lambda: [t for t in self.items(path) if t["displayed_at"] or t["last_reason"]],
            )
            if toast["displayed_at"]:
                say("  It is on your screen, and the agent has confirmed that. Press its button.")
            else:
                self.agent.stop()
                obstacle = f"the agent could not show it (see {self.agent.log})"
        if obstacle:
            say(f"  As {obstacle}, here is its page, for an hour. Its button works.")
            self.pages = pages_url(self.info, self.folder)
            link("The toast", f"{self.pages}/{toast['uuid']}")
        link("Its run", toast["workflow_url"])

    def show_escalation(self) -> None:
        heading(
            "An incident goes by toast, after 4 s by Slack and after 8 s by SMS, until answered"
        )
        say("  The mailbox stands in for Slack and Twilio, so nothing leaves this machine.")
        self.tocsin("types", "apply", "examples/escalation.yaml")
        for user, number in ON_CALL.items():
            self.api("PUT", f"/v1/users/{user}", {"addresses": {"sms": number}})
        pages = {user: self.give_laptop(user) for user in ("bo", "cela")}
        event = {"type": "incident", "to": [*ON_CALL], "data": {"service": "Checkout"}}
        incident = self.api("POST", "/v1/notifications", event)["id"]

        press(f"{pages['bo']}/{self.newest_toast('bo', incident)}", "on_it")
        celas = self.once_sent("cela", "slack", "cela@example.org")
        self.http.post(f"{celas['url']}/press", data={"action": "cannot"})
        acted = f"/v1/notifications/{incident}/coverage?status=acted"
        wait_for("both answers", lambda: len(self.items(acted)) >= 2)
        say("  The demo has answered for Bo on his toast, and for Cela in Slack. Ada is left.")
        slack = self.once_sent("ada", "slack", "ada@example.org")
        text = self.once_sent("ada", "sms", ON_CALL["ada"])
        self.tocsin("why", "ada", incident)
        self.tocsin("coverage", incident)
        say("  Answer for her on any of the three, and her Slack message shows it.")
        if self.pages:
            link("Her toast", f"{self.pages}/{self.newest_toast('ada', incident)}")
        link("Her Slack", slack["url"])
        link("Her SMS", text["url"])
        link("Cela's Slack", celas["url"])

    def give_laptop(self, user: str) -> str:
        """One with no agent. Returns what its toast pages start with."""
        name = f"{user}-laptop"
        pages = pages_of(self.info, enrol(self.info, name))
        [host] = [host for host in self.hosts() if host["hostname"] == name]
        self.api("PATCH", f"/v1/hosts/{host['id']}", {"owner": user})
        return pages

    def newest_toast(self, user: str, event: str) -> str:
        [host] = [host for host in self.hosts() if host["owner"] == user]

        def toasts() -> list[str]:
            listed = self.items(f"/v1/hosts/{host['id']}/notifications")
            return [toast["uuid"] for toast in listed if toast["notification_id"] == event]

        return str(wait_for(f"the toast of {user}", toasts)[0])

    def show_where_to_go(self, newest: dict[str, Any], campaign: str) -> None:
        heading("Look around")
        digest = self.newest_mail("ada", "Your daily digest")
        settings = re.search(r"http\S+/settings/notifications\S+", digest["text"])
        link("The console", self.info["console_url"])
        link("All messages", str(self.info["mailbox_url"]))
        link("Ada's settings", settings[0] if settings else "see the foot of her email")
        link("A commit's run", newest["workflow_url"])
        link("All runs", newest["workflow_url"].partition("/workflows/")[0] + "/workflows")
        link("API docs", f"{self.info['api_url']}/docs")
        link("API key", self.info["api_key"])

        heading("Try these in another terminal")
        tocsin = shlex.quote(os.path.relpath(Path(sys.executable).with_name("tocsin")))
        if find_stack() != self.info:
            say(f"  export TOCSIN_DATA_DIR={shlex.quote(str(self.folder))}")
        for command in ("why fay", "digests list", "digests send eloi", f"coverage {campaign}"):
            say(f"  {tocsin} {command}")

    def api(self, method: str, path: str, body: object = None) -> Any:
        headers = {"Authorization": f"Bearer {self.info['api_key']}"}
        response = self.http.request(
            method, self.info["api_url"] + path, json=body, headers=headers
        )
        if not response.is_success:
            raise StackError(f"{method} {path} was refused: {response.text}")
        return response.json() if response.content else None

    def items(self, path: str) -> list[Any]:
        return list(self.api("GET", path)["items"])

    def hosts(self) -> list[Any]:
        return self.items("/v1/hosts")

    def newest_item(self, user: str) -> str:
        inbox = f"/v1/users/{user}/inbox"
        return f"{inbox}/{self.items(inbox)[0]['id']}"

    def wait_for_digest(self, user: str, events: int) -> None:
        wait_for(
            f"the digest of {user} to fill",
            lambda: sum(d["count"] for d in self.items(f"/v1/users/{user}/digests")) == events,
        )

    def newest_mail(self, user: str, subject: str = "") -> Any:
        return wait_for(f"an email to {user}", lambda: self.mail(user, subject))[0]

    def mail(self, user: str, subject: str = "") -> list[Any]:
        """Newest first, of those that have these words in their subject."""
        found = self.caught("email", f"{user}@example.org")
        return [message for message in found if subject in message["subject"]]

    def once_sent(self, user: str, channel: str, address: str) -> Any:
        sent = f"/v1/deliveries?user={user}&channel={channel}&status=sent"
        wait_for(f"a message by {channel} to {user}", lambda: self.items(sent))
        return self.caught(channel, address)[0]

    def caught(self, channel: str, to: str) -> list[Any]:
        url = f"{self.info['mailbox_url']}/api/messages"
        return list(self.http.get(url, params={"channel": channel, "to": to}).json()["items"])

    def tocsin(self, *arguments: str) -> None:
        say(f"  $ tocsin {' '.join(arguments)}")
        here = {"TOCSIN_DATA_DIR": str(self.folder), "TOCSIN_URL": "", "TOCSIN_API_KEY": ""}
        done = subprocess.run(
            [sys.executable, "-P", "-m", "tocsin", *arguments],
            cwd=EXAMPLES.parent,
            env=os.environ | here,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise StackError(done.stderr)
        for line in done.stdout.rstrip().splitlines():
            say(f"  {line}".rstrip())


def heading(text: str) -> None:
    say()
    say(text, bold=True)


def link(name: str, target: str) -> None:
    say(f"  {name + ':':<17}{target}")


def wait_for(what: str, look: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        if time.monotonic() > deadline:
            raise StackError(f"Waited {PATIENCE_SECONDS} s in vain for {what}.")
        time.sleep(0.2)
    return found


def choose_commits(repository: Path | None) -> list[dict[str, Any]]:
    try:
        return commit_events(repository.expanduser() if repository else EXAMPLES.parent)
    except NoCommits as cause:
        if repository:
            sys.exit(f"Cannot read the commits of {repository}: {cause}")
        say("This copy has no git history to read, so the demo posts sample commits.")
        return sample_events()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", nargs="?", type=Path, help="by default, Tocsin's own")
    parser.add_argument("--port", type=int, default=DEFAULT_API_PORT, help="0 picks free ports")
    options = parser.parse_args()
    commits = choose_commits(options.repository)
    if options.port and not is_free(options.port):
        say(f"Port {options.port} is taken, so the demo uses free ports.")
        options.port = 0
    for stop_signal in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop_signal, signal.default_int_handler)
    # None of your own settings apply, so no message can leave this machine.
    settings = {name: "" for name in os.environ if name.startswith("TOCSIN_")}
    say("Starting PostgreSQL, Temporal, the worker, the API and a mailbox...")
    try:
        with ExitStack() as cleanup:
            folder = Path(cleanup.enter_context(TemporaryDirectory(prefix="tocsin-demo-")))
            stack = LocalStack(folder, options.port, settings, stand_ins=True)
            cleanup.enter_context(stack)
            if find_stack() is None:
                remember_stack(folder)
            Tour(stack, cleanup).run(commits)
            heading("The demo stays up. Ctrl-C stops it and deletes its data.")
            stack.supervise(say)
    except (StackError, httpx.HTTPError) as error:
        sys.exit(f"The demo stopped: {error}")
    except KeyboardInterrupt:
        heading("Stopped. `tocsin dev --stand-ins` runs the same stack, and keeps its data.")


if __name__ == "__main__":
    main()
