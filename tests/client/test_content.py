"""The brand, layouts, guests, files and formatted values, through the client."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import httpx
import pytest
from tocsin_client import Conflict, Misuse, Tocsin

LAYOUT = "<h2>Paper of {{ brand.name }}</h2>{{ content }}{{ footer }}"
TITLE = "{{ total | currency('EUR') }}, {{ due | date }}, {{ at | time }}, {{ seats | number }}"


async def test_invoice_reaches_a_guest_in_the_brand(forum, tocsin, tmp_path):
    brand = await tocsin.put_brand(name="Forge", from_="Forge <hello@example.org>")
    assert (brand.from_, await tocsin.get_brand()) == ("Forge <hello@example.org>", brand)
    layout = await tocsin.put_layout("paper", html=LAYOUT)
    assert [one async for one in tocsin.layouts()] == [await tocsin.get_layout("paper")] == [layout]
    await tocsin.put_type(
        "invoice", templates={"en": {"title": TITLE}}, layout="paper", transactional=True
    )
    with pytest.raises(Conflict):
        await tocsin.delete_layout("paper")
    (tmp_path / "invoice.pdf").write_bytes(b"%PDF\xff")

    sent = await tocsin.notify(
        "invoice",
        {"email": "zoe@example.org", "name": "Zoë", "language": "de", "time_zone": "Asia/Tokyo"},
        data={
            "total": Decimal("12345678901234567.89"),
            "seats": Decimal("1E+3"),
            "due": date(2030, 5, 17),
            "at": datetime(2030, 5, 17, 9, 0, 0, 123, UTC),
        },
        expires_at=datetime.now(UTC) + timedelta(hours=1),
        attachments=[tmp_path / "invoice.pdf", {"filename": "a.bin", "content": b"\0\1"}],
    )

    [mail] = await forum.wait_for_mail()
    subject = "12.345.678.901.234.567,89 €, 17.05.2030, 18:00, 1.000"
    assert mail.subject.split() == subject.split()
    assert "Paper of Forge" in mail.html
    files = {part.get_filename(): part.get_content() for part in mail.headers.iter_attachments()}
    assert files == {"invoice.pdf": b"%PDF\xff", "a.bin": b"\0\1"}
    [guest] = [guest async for guest in tocsin.guests("Zoe@example.org")]
    assert (guest.notification_id, guest.name) == (sent.id, "Zoë")
    assert (await tocsin.get_notification(sent.id)).transactional


@pytest.mark.parametrize(
    ("details", "cause"),
    [
        ({"attachments": "missing.pdf"}, "cannot read missing.pdf"),
        ({"attachments": [Path()]}, "Is a directory"),
        ({"attachments": b"%PDF"}, "`filename` and `content`"),
        ({"attachments": {"filename": "a.txt", "content": "text"}}, "bytes or a Path, not str"),
        ({"data": {"total": Decimal("NaN")}}, "the Decimal NaN"),
    ],
)
def test_what_cannot_be_sent_is_named_before_any_request(details, cause):
    # Any request through this transport would raise another error.
    tocsin = Tocsin("http://127.0.0.1", "key", transport=httpx.BaseTransport())
    with pytest.raises(Misuse, match=cause):
        tocsin.notify("invoice", "ada", **details)
