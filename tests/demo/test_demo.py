import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import psutil
import pytest

from examples.demo_commits import NoCommits, commit_events
from tests.support.waiting import wait_for
from tests.support.words import Page
from tocsin.local.ports import free_port

DEMO = Path(__file__).parents[2] / "examples" / "demo.py"
SUBJECTS = ["Start", "Mend <b>{{ 1 + 1 }}</b> für alle"]


def git(folder, *arguments):
    author = ["-c", "user.name=Sample", "-c", "user.email=sample@example.org"]
    unconfigured = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
    subprocess.run(["git", "-C", folder, *author, *arguments], check=True, env=unconfigured)


@pytest.fixture
def repository(tmp_path):
    git(tmp_path, "init", "-q", "my project")
    for subject in SUBJECTS:
        git(tmp_path / "my project", "commit", "-q", "--allow-empty", "-m", subject)
    return tmp_path / "my project"


def test_a_shallow_clone_gives_what_it_has_and_no_credentials(repository, tmp_path):
    git(tmp_path, "clone", "-q", "--depth=1", repository.as_uri(), "shallow")
    git(tmp_path / "shallow", "remote", "set-url", "origin", "https://a:b@github.com/o/r.git")
    [event] = commit_events(tmp_path / "shallow")
    assert (event["data"]["repository"], event["data"]["subject"]) == ("shallow", SUBJECTS[1])
    assert event["url"].startswith(f"https://github.com/o/r/commit/{event['data']['hash']}")


def test_a_folder_without_commits_is_named_as_such(tmp_path):
    git(tmp_path, "init", "-q")
    for folder in (tmp_path, tmp_path / "missing"):
        with pytest.raises(NoCommits):
            commit_events(folder)


@pytest.fixture
def demo(repository, tmp_path):
    """Started on a port that is taken, with no screen, and with settings to ignore."""
    environment = os.environ | {
        "DISPLAY": "",
        "WAYLAND_DISPLAY": "",
        "XDG_STATE_HOME": str(tmp_path),
        "TOCSIN_EMAIL_URL": f"smtp://127.0.0.1:{free_port()}",
        "TOCSIN_SMS_URL": f"twilio://AC1:token?from=Acme&api_url=http://127.0.0.1:{free_port()}",
    }
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [sys.executable, DEMO, repository, "--port", str(taken.getsockname()[1])]
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as demo:
            yield demo
            demo.terminate()
            demo.communicate()


def check_the_code_hosts_email(http, email):
    comment = email("A thread")
    assert "2 messages in this thread" in http.get(comment["url"]).text
    assert "reply+42@example.org" in dict(comment["headers"])["Reply-To"]
    assert "</pre>" in comment["html"]
    assert "kommentiert" in email("In German")["text"]
    assert "failed 1 of 3 jobs" in email("A failed build")["text"]
    assert "3 repositories" in email("An invitation")["text"]
    assert 'dir="rtl"' in email("In Hebrew")["html"]
    assert "https://example.org/reset/" in email("A reset")["text"]
    assert "samples/parser 2.4.0 is out" in email("A digest")["text"]

    invoice = email("An invoice")
    assert "€1,234.50 on December 1, 2026" in invoice["text"]
    assert "mj-column" in invoice["html"]
    [file] = invoice["attachments"]
    assert http.get(file["url"]).content == (DEMO.parent / "codehost/invoice.pdf").read_bytes()

    for name in ("Her email", "A digest", "An invoice"):
        [logo] = [given for tag, given in Page(email(name)["html"]).elements if tag == "img"]
        assert logo["alt"] == "Exampleforge"
        assert http.get(logo["src"]).content.startswith(b"\x89PNG")


def test_the_demo_shows_what_it_claims_and_stops_with_ctrl_c(demo):
    printed = ""
    while "The demo stays up" not in printed:
        line = demo.stdout.readline()
        assert line, printed
        printed += line
    links = dict(re.findall(r"^  ([A-Z][\w' ]+): +((?:http|tk_)\S+)$", printed, re.MULTILINE))
    key = links.pop("API key")

    with httpx.Client(trust_env=False, headers={"Authorization": f"Bearer {key}"}) as http:

        def email(name):
            return http.get(links[name].replace("/messages/", "/api/messages/")).json()

        for name, url in links.items():
            assert http.get(url, follow_redirects=True).status_code == 200, name
        assert email("Her email")["subject"] in [f"my project: {subject}" for subject in SUBJECTS]
        digest = email("Her digest")
        assert digest["to"] == ["cela@example.org"]
        assert all(words in digest["text"] for words in [*SUBJECTS, "autor: Sample"])
        assert re.search(r"refused it for now.*the provider accepted it", printed, re.DOTALL)
        assert "my project: " in email("His email")["subject"]
        assert "Reinicia" in email("Answer as Dani")["subject"]
        assert "1 acted, 1 saw it, 2 only emailed, 2 not reached" in printed

        check_the_code_hosts_email(http, email)

        assert "Restart your laptop" in http.get(links["The toast"]).text
        actions = links["The toast"].replace("/device/", "/api/latest/fleet/device/") + "/actions"
        http.post(actions, json={"action": "restarted"}).raise_for_status()

        assert "Checkout is down" in http.get(links["Her toast"]).text
        assert email("Her SMS")["text"].startswith("Checkout is down\n")
        assert "2 acted, 0 saw it, 0 only emailed, 1 only sent" in printed
        http.post(f"{links['Her Slack']}/press", data={"action": "on_it"})
        wait_for(lambda: {email(n)["status"] for n in ("Her Slack", "Cela's Slack")} == {"updated"})

    parts = psutil.Process(demo.pid).children(recursive=True)
    demo.send_signal(signal.SIGINT)
    assert demo.wait(60) == 0
    assert parts
    assert psutil.wait_procs(parts, timeout=10)[1] == []
