import random
import smtplib
from email.message import EmailMessage
from pathlib import Path

import httpx
import pytest

from examples.demo_site import serving
from tocsin.local.mailbox.launcher import LocalMailbox


@pytest.fixture(scope="module")
def mailbox(tmp_path_factory):
    with LocalMailbox(tmp_path_factory.mktemp("mailbox")) as server:
        yield server


@pytest.fixture
def http(mailbox):
    with httpx.Client(base_url=mailbox.url, trust_env=False) as client:
        yield client


def send(mailbox, to, subject="Hello", html=None, headers=(), files=()):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "Tocsin <tocsin@example.com>", to, subject
    message.set_content("Grüße")
    if html:
        message.add_alternative(html, subtype="html")
    for name, value in dict(headers).items():
        message[name] = value
    for name, data in dict(files).items():
        message.add_attachment(data, "text", "html", filename=name)
    with smtplib.SMTP("127.0.0.1", mailbox.smtp_port, "localhost") as smtp:
        smtp.send_message(message)


def test_messages_survive_a_kill_and_are_paged_newest_first(mailbox, http):
    for number in range(2):
        send(mailbox, "ada@example.com", f"Änderung {number}")
    send(mailbox, "someone.else@example.com")
    mailbox.kill()
    mailbox.start()
    send(mailbox, "Ada@example.com", "Änderung 2")

    query = {"to": "ada@example.com", "limit": 2}
    first = http.get("/api/messages", params=query).json()
    second = http.get("/api/messages", params=query | {"cursor": first["next"]}).json()

    assert [item["subject"] for item in first["items"]] == ["Änderung 2", "Änderung 1"]
    assert [item["subject"] for item in second["items"]] == ["Änderung 0"]
    assert (second["total"], second["next"]) == (3, None)
    assert second["items"][0]["text"].strip() == "Grüße"


def test_a_refusal_applies_once_and_to_one_address(mailbox, http):
    http.post("/api/refusals", json={"to": "grace@example.com"}).raise_for_status()

    send(mailbox, "someone.else@example.com")
    with pytest.raises(smtplib.SMTPRecipientsRefused, match="451"):
        send(mailbox, "grace@example.com")
    send(mailbox, "grace@example.com")

    assert http.get("/api/messages?to=grace@example.com").json()["total"] == 1


def test_ten_mebibytes_of_files_can_be_downloaded_and_none_is_shown_as_a_page(mailbox, http):
    page = b"<script>alert(1)</script>"
    files = {'Grüße "1".html': page, "big": random.Random(0).randbytes(10 * 2**20 - len(page))}
    send(mailbox, "files@example.com", html="<p>Attached</p>", files=files)

    [message] = http.get("/api/messages?to=files@example.com").json()["items"]
    downloads = {file["filename"]: http.get(file["url"]) for file in message["attachments"]}

    assert {name: got.content for name, got in downloads.items()} == files
    assert {got.headers["Content-Type"] for got in downloads.values()} == {
        "application/octet-stream"
    }
    assert http.get(f"{message['url']}/attachments/2").status_code == 404
    raw = http.get(message["url"], params={"view": "raw"}).text
    assert "big</a> (10.5 MB)" in raw
    assert len(raw) < 300_000


def test_a_thread_has_one_recipients_messages_that_share_a_root(mailbox, http):
    send(mailbox, "thread@example.com", headers={"Message-ID": "<1@example.com>"})
    send(mailbox, "thread@example.com", headers={"References": "<2@example.com>"})
    reply = {"References": "<1@example.com> <3@example.com>", "Reply-To": "reply+1@example.com"}
    for to in ("someone.else@example.com", "thread@example.com"):
        send(mailbox, to, headers=reply)

    messages = http.get("/api/messages?to=thread@example.com").json()["items"]
    last, other, first = (http.get(message["url"]).text for message in messages)

    assert "2 messages in this thread" in first
    assert "2 messages in this thread" in last
    assert "in this thread" not in other
    assert "reply+1@example.com" in last


async def test_images_load_from_this_machine_and_from_others_only_when_asked(
    mailbox, http, browser
):
    folder = Path(__file__).parents[2] / "examples/codehost/static"
    with serving(folder) as site:
        html = f'<img src="{site}/logo.png"><img src="https://example.org/logo.png">'
        send(mailbox, "images@example.com", html=html)
        async with await browser.new_context() as context:
            await context.route(
                "https://example.org/**", lambda route: route.fulfill(path=folder / "logo.png")
            )
            page = await context.new_page()
            images = page.frame_locator("iframe").locator("img")
            are_shown = "images => images.map(image => image.naturalWidth > 0)"

            await page.goto(http.get("/api/messages?limit=1").json()["items"][0]["url"])
            assert await images.evaluate_all(are_shown) == [True, False]
            async with page.expect_event("load"):
                await page.get_by_text("Load those from other machines").click()
            assert await images.evaluate_all(are_shown) == [True, True]


def test_other_sites_are_turned_away(http):
    assert http.get("/api/messages", headers={"Host": "other.example"}).status_code == 400
    foreign = {"Origin": "https://other.example"}
    assert http.post("/api/refusals", json={"to": "a@b.test"}, headers=foreign).status_code == 403


async def test_the_page_shows_new_mail_whose_links_open_and_whose_scripts_do_not_run(
    mailbox, browser
):
    async with await browser.new_context() as context:
        page = await context.new_page()
        await page.goto(f"{mailbox.url}/?to=lin@example.com")
        html = f'<a href="{mailbox.url}/?to=opened">Open</a><script>document.body.remove()</script>'
        send(mailbox, "lin@example.com", "<b>Plain</b> text", html)

        await page.get_by_text("<b>Plain</b> text").click()
        async with context.expect_page() as opened:
            await page.frame_locator("iframe").get_by_text("Open").click()
        await (await opened.value).get_by_text("0 messages for opened").wait_for()

        await page.get_by_role("link", name="Text", exact=True).click()
        assert (await page.locator("pre").inner_text()).strip() == "Grüße"
