import smtplib
from email.message import EmailMessage

import httpx
import pytest

from tocsin.local.mailbox.launcher import LocalMailbox


@pytest.fixture(scope="module")
def mailbox(tmp_path_factory):
    with LocalMailbox(tmp_path_factory.mktemp("mailbox")) as server:
        yield server


@pytest.fixture
def http(mailbox):
    with httpx.Client(base_url=mailbox.url, trust_env=False) as client:
        yield client


def send(mailbox, to, subject="Hello", html=None):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "Tocsin <tocsin@example.com>", to, subject
    message.set_content("Grüße")
    if html:
        message.add_alternative(html, subtype="html")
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
