"""Hosts' owners from a file, by the command and by the console."""

import pytest

from tests.support.console import Console, words_in
from tests.support.laptop import Laptop
from tests.support.workbooks import workbook

FILE = """\ufeffLaptops, spring;;;\r
Serial Number;Host name;Assigned to;Room\r
s1;;ADA@example.org;1\r
S2;mac-2;bo;\r
;twin;ada;\r
S3;;shared@example.org;\r
S3;;zed;\r
S9;mac-1;bo;\r
1.23E+11;;bo;\r
S4;;ada;\r
;MAC-4;bo;\r
S5;;;\r
"""


@pytest.mark.settings(worker=False)
async def test_sure_rows_are_applied_and_the_others_reported(stack, shell, tmp_path):
    shell.env |= {"TOCSIN_URL": stack.url, "TOCSIN_API_KEY": stack.key}
    for user in ("ada", "bo"):
        await stack.add_user(user)
    for user in ("cy", "di"):
        await stack.add_user(user, email="shared@example.org")
    for number in range(1, 6):
        serial = "To be filled by O.E.M." if number == 2 else f"S{number}"
        last = await Laptop.enrol(stack, f"mac-{number}.local", hardware_serial=serial)
    await last.change(owner="ada")
    for uuid in "ab":
        await Laptop.enrol(stack, "twin", hardware_uuid=uuid)
    (file := tmp_path / "owners.csv").write_bytes(FILE.encode())

    result = await shell.run(f"hosts owners {file}")

    assert (result.exit_code, result.stdout.splitlines()) == (
        1,
        ["Matched 3 hosts: 3 owners changed.", "Ignored columns: Room", "7 rows failed."],
    )
    causes = [
        "line 5, hostname: the hosts 6, 7 all have",
        "line 6, owner: it could be any of the users cy, di",
        "line 7, owner: no user has",
        "line 8, serial: no host has the serial 'S9'",
        "line 9, serial: '1.23E+11' looks like",
        "line 10, owner: lines 10, 11 give one host different owners",
        "line 11, owner: lines 10, 11",
    ]
    for line, cause in zip(result.stderr.splitlines(), causes, strict=True):
        assert line.startswith(cause)
    hosts = await stack.items("/v1/hosts")
    by_hand = {host["id"]: host["owner"] for host in hosts if host["owner_by_hand"]}
    assert by_hand == {1: "ada", 2: "bo", 5: None}
    assert "serial,owner" in await shell.error("hosts owners -", stdin="serial\nS1\n")
    book = workbook(
        Old=[["sn", "owner"], ["S1", "bo"]], New=[["sn", "Owner [Required]"], ["S1", "ada"]]
    )
    (file := tmp_path / "owners.xlsx").write_bytes(book)
    assert "name the sheet" in await shell.error(f"hosts owners {file}")
    assert "1 host: 0 owners changed" in await shell.out(f"hosts owners {file} --sheet new")

    async with Console(stack.url) as console:
        await console.log_in(stack.key)
        upload = {"data": {"csrf": console.csrf}, "files": {"file": f"{FILE}S3;;di;".encode()}}
        page = await console.post("/hosts/owners", **upload)
    assert "Hosts matched: 4. Owners changed: 1. Rows failed: 7." in words_in(page)
