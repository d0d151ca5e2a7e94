import json

import pytest

from tests.support.workbooks import workbook

pytestmark = pytest.mark.settings(worker=False)

NEWS = {"templates": {"no": {"title": "Hei"}}, "email": True, "policy": {"locked": True}}
YAML = "templates: {no: {title: Hei}}, email: yes, policy: {locked: true}"
TOML = 'email = true\ntemplates.no.title = "Hei"\npolicy.locked = true\n'


async def test_import_reports_bad_rows_and_exits_1(tocsin, forum, tmp_path):
    file = tmp_path / "staff.csv"
    file.write_bytes("id;Name;\x1b[2J[b]Team\nzoe;Zoë;A\n1.2E+11;Bo;B\n".encode("cp1252"))
    assert "--encoding" in await tocsin.error(f"users import {file}")

    result = await tocsin.run(f"users import {file} --encoding windows-1252 --topic staff")

    assert result.exit_code == 1
    assert result.stderr.startswith("line 3, id: '1.2E+11' looks like")
    assert result.stdout.splitlines() == [
        "Imported 1 user into the topic staff: 1 created, 0 updated.",
        r"Ignored columns: \x1b[2J[b]Team",
        "1 row failed.",
    ]
    assert (await forum.get("/v1/users/zoe"))["name"] == "Zoë"
    piped = await tocsin.json("users import - --format jsonl", stdin='{"id": "zoe"}')
    assert (piped["updated"], piped["failed"]) == (1, 0)


async def test_a_workbook_is_tried_and_then_imported_by_a_named_column(tocsin, forum, tmp_path):
    rows = [["No.", "First name", "Surname"], ["ada", "Ada", "Novak"], [7, "Bo", "Lind"]]
    (file := tmp_path / "staff.xlsx").write_bytes(workbook(Old=rows[:2], Staff=rows))
    command = f"users import {file} --id-column no --sheet staff"

    tried = " ".join((await tocsin.out(f"{command} --dry-run")).split())

    assert "No. id First name first_name" in tried
    assert "2 ada name ada Ada Novak" in tried
    assert "Would import 2 users: 1 new, 1 changed, 0 unchanged. Only the sheet 'Staff'" in tried
    assert (await tocsin.json(command))["created"] == 1
    assert (await forum.get("/v1/users/7"))["name"] == "Bo Lind"


async def test_types_are_read_in_each_syntax_and_shape(tocsin, forum, tmp_path):
    files = {
        "a.json": "\ufeff" + json.dumps({"a": NEWS}),
        "b.json": json.dumps([{"key": "b"} | NEWS]),
        "c.yaml": f"c: {{{YAML}}}\r\n",
        "d.yml": f"---\n{{key: d, {YAML}}}\n---\n",
        "e.toml": f"[e]\n{TOML}",
        "f.toml": f'[[types]]\nkey = "f"\n{TOML}',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
        assert await tocsin.out(f"types apply {tmp_path / name}") == f"Applied 1 type: {name[0]}\n"
        saved = await forum.get(f"/v1/types/{name[0]}")
        assert saved["templates"] == {"nb": {"title": "Hei", "body": ""}}
        assert saved["email"] and saved["policy"]["locked"]

    exported = await forum.get("/v1/types")
    assert await tocsin.json("types apply -", stdin=json.dumps(exported)) == exported


async def test_one_bad_type_applies_none(tocsin, forum):
    types = {"good": NEWS, "bad": {"templates": {"en": {"title": "{{ who"}}}}
    assert "bad.templates.en.title" in await tocsin.error("types apply -", stdin=json.dumps(types))
    assert [saved["key"] for saved in await forum.items("/v1/types")] == ["comment"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has no types"),
        ("a:\n  title: {{ who }} replied\n", "line 2"),
        ("a:\n  title: {{ who }}\n", "put quotes around a template"),
        ("a: 1\na: 2\n", "duplicate key"),
        ("- key: a\n- key: a\n", "'a' is given twice"),
        ("templates: {}\n", "needs a `key`"),
        ("a: &a [*a]\n", "cannot be read as YAML"),
        ("é".encode("latin-1"), "save it as UTF-8"),
    ],
)
async def test_a_file_of_types_that_makes_no_sense_names_its_fault(shell, text, cause):
    assert cause in await shell.error("types apply -", stdin=text)
