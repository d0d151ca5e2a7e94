"""Adding, editing, deleting and importing people."""

import pytest

from api.console.importing import MAX_FILE
from tests.support.console import Console, new_key, words_in
from tests.support.forms import audited, form_of, refused_in
from tests.support.workbooks import workbook

pytestmark = pytest.mark.settings(worker=False)

NEW, IMPORT = "/people/new", "/people/import"
MARKUP = '<b>"Zoë"</b>'


async def choose(console, content, name="staff.csv", **fields):
    files = {"file": (name, content)}
    return await console.post(IMPORT, data={"csrf": console.csrf} | fields, files=files)


async def test_a_person_is_added_edited_and_deleted(stack, console):
    typed = {"email": " Zoe@example.org", "name": MARKUP, "time_zone": "Tokyo Standard Time"}
    typed |= {"addresses.relay": "desk-1", "quiet_hours.start": "22:00"}
    wrong = {"language": "no language", "id": "a\tb", "addresses.slack": "z", "addresses.sms": "1"}
    marked = await console.submit(NEW, typed | wrong)
    assert refused_in(marked) == {*wrong, "quiet_hours.end"}
    refused = await console.submit(NEW, typed)
    assert (refused.status_code, "Give both times" in refused.text) == (422, True)
    assert form_of(refused, NEW).items() >= typed.items()
    assert MARKUP not in refused.text

    typed["quiet_hours.end"] = "07:00"
    assert "Added." in (await console.submit(NEW, typed)).text
    assert "has this address already" in (await console.submit(NEW, typed)).text
    assert "as their id already" in (await console.submit(NEW, id="zoe@example.org")).text
    [zoe] = await stack.items("/v1/users")
    assert (zoe["id"], zoe["name"], zoe["time_zone"]) == ("zoe@example.org", MARKUP, "Asia/Tokyo")
    assert (zoe["addresses"], zoe["quiet_hours"]["end"]) == ({"relay": "desk-1"}, "07:00:00")

    edit = "/person/edit?id=zoe%40example.org"
    form = form_of(await console.get(edit), edit) | {"addresses.relay": "", "language": "Elvish"}
    await stack.change_user(zoe["id"], name="Changed elsewhere")
    for status in (409, 422):
        page = await console.submit(edit, form)
        assert page.status_code == status
        form = form_of(page, edit)
    assert "Saved." in (await console.submit(edit, form, language="pl")).text
    changed = {"name": "Changed elsewhere", "language": "pl", "addresses": {}}
    assert await stack.items("/v1/users") == [zoe | changed]

    assert "Deleted." in (await console.submit("/person/delete", user=zoe["id"])).text
    gone = await console.submit(edit, form, name="Typed")
    assert "has been deleted" in gone.text
    assert form_of(gone, NEW).items() >= {"id": zoe["id"], "name": "Typed"}.items()
    assert await stack.items("/v1/users") == []
    assert await audited(stack) == ["user.created", "user.changed", "user.deleted"]


async def test_changing_people_takes_send_and_read(stack):
    for scopes, status in [(["read"], 403), (["send"], 403), (["send", "read"], 200)]:
        async with Console(stack.url) as console:
            await console.log_in((await new_key(stack, *scopes))["key"])
            answers = [await console.submit(NEW, id="bo"), await choose(console, b"id\nbo")]
            assert [answer.status_code for answer in answers] == [status, status]
            assert (NEW in (await console.get("/people")).text) == (status == 200)


async def test_an_import_shows_what_it_would_do_and_applies_only_what_was_shown(stack, console):
    await stack.add_user("ada", language="pl")
    await stack.add_user("bo")
    rows = [
        ["No", "Email [Required]", "Name", "Language", "<i>Team"],
        [1, "ada@example.org", MARKUP, "", "A"],
        [2, "bo@example.org", "bo", "", "A"],
        [3, "cy@example.org", "Cy", "de", "B"],
        [4, "nobody", "Di", "", "B"],
    ]
    before = await stack.items("/v1/users")

    unsure = await choose(console, workbook(Old=rows[:2], Staff=rows), "staff.xlsx", topic="staff")
    assert (unsure.status_code, "name the sheet" in unsure.text) == (422, True)
    shown = await console.submit(IMPORT, form_of(unsure, IMPORT), sheet="Staff")
    for fact in (
        "1 new, 1 changed, 1 unchanged, 1 refused",
        "Email [Required] Email address Name Name Language Language <i>Team Ignored",
        "Empty cells clear “Language” for 1 person.",
        f"Name: from ada to {MARKUP}",
        "Row 5 · Email address",
    ):
        assert fact in words_in(shown)
    assert MARKUP not in shown.text

    form = form_of(shown, IMPORT) | {"do": "import"}
    other_choice = words_in(await console.submit(IMPORT, form, id_column="No"))
    assert "Nothing was imported" in other_choice and "3 new, 0 changed" in other_choice
    other_file = workbook(Staff=[["id"], ["eve"]])
    assert "Nothing was imported" in (await choose(console, other_file, **form)).text
    assert (await stack.items("/v1/users"), await audited(stack)) == (before, [])

    assert "1 new, 2 there before, 1 left out" in (await console.submit(IMPORT, form)).text
    names = {user["id"]: user["name"] for user in await stack.items("/v1/users")}
    assert names == {"ada": MARKUP, "bo": "bo", "cy@example.org": "Cy"}
    assert len(await stack.items("/v1/topics/staff/users")) == 3
    assert await audited(stack) == ["user.imported"]


async def test_the_largest_file_is_held_whole_while_its_encoding_is_chosen(stack, console):
    padding = (b"ada,," + b"x" * 90_000 + b"\n") * (MAX_FILE // 90_006)
    file = b"id,name,notes\n" + padding + "zoe,Zoë,\n".encode("cp1252")

    form = form_of(page := await choose(console, file), IMPORT)
    assert "or name its encoding.</p>" in page.text
    form = form_of(await choose(console, b"", "", **form | {"charset": "windows-1252"}), IMPORT)
    await choose(console, b"", "", **form | {"do": "import"})

    assert (await stack.get("/v1/users/zoe"))["name"] == "Zoë"
    assert "over 8 MiB" in (await choose(console, file + padding[:200_000])).text
