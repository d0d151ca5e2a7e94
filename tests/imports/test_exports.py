"""Files in the shapes that other tools export, as CSV and as workbooks."""

import csv
import io
from datetime import date

import pytest

from rules.errors import Invalid, Refusal
from rules.imports.files import Format, rows_of
from rules.imports.rows import BadRow
from rules.imports.users import Columns, checked
from rules.imports.workbooks import MAX_PACKED, MAX_UNPACKED
from tests.support.workbooks import workbook

NEWSLETTER = """"Email Address","First Name","Last Name",TIMEZONE,TAGS
Ines@example.org,Inès,"de\xa0la\tVarga",europe/lisbon,
tomo@example.org,Tomo,,asia/tokyo,staff
"""
DIRECTORY = """id,mail,displayName,givenName,timeZone
w1,w1@example.org,Mei Sato,Mei,Tokyo Standard Time
w2,w2@example.org,Jan Roth,Johannes,W. Europe Standard Time
w3,w3@example.org,Lee Park,Lee,Pacific Standard Time
"""
WORKSPACE = """\
id,First Name [Required],Last Name [Required],Email Address [Required],Unit [Required]
e-101,Nils,Berg,nils@example.org,/Sales
"""
STAFF = [["id", "name"], ["ada", "Ada"]]


class Phones:
    def clean_address(self, text):
        if not text.startswith("+"):
            raise ValueError("it must start with +")
        return text


def read(content, id_column=None, **said):
    file = io.BytesIO(content if isinstance(content, bytes) else content.encode())
    columns = Columns({"sms": Phones(), "slack": Phones()}, id_column)
    return list(checked(rows_of(file, Format(**said), columns), columns)), columns


@pytest.mark.parametrize(
    ("text", "users", "ignored"),
    [
        (
            NEWSLETTER,
            [
                ("ines@example.org", "Ines@example.org", "Inès de la Varga", "Europe/Lisbon"),
                ("tomo@example.org", "tomo@example.org", "Tomo", "Asia/Tokyo"),
            ],
            ["TAGS"],
        ),
        (
            DIRECTORY,
            [
                ("w1", "w1@example.org", "Mei Sato", "Asia/Tokyo"),
                ("w2", "w2@example.org", "Jan Roth", "Europe/Berlin"),
                ("w3", "w3@example.org", "Lee Park", "America/Los_Angeles"),
            ],
            ["givenName"],
        ),
        (WORKSPACE, [("e-101", "nils@example.org", "Nils Berg", None)], ["Unit [Required]"]),
    ],
    ids=["newsletter", "directory", "workspace"],
)
def test_an_export_is_read_the_same_as_csv_and_as_a_workbook(text, users, ignored):
    rows, columns = read(text)
    fields = ("id", "email", "name", "time_zone")
    assert [tuple(map(row.values.get, fields)) for row in rows] == users
    assert (columns.ignored, columns.by_address) == (ignored, text is NEWSLETTER)

    from_sheet, its_columns = read(workbook(Sheet1=list(csv.reader(text.splitlines()))))
    assert (from_sheet, its_columns.seen) == (rows, columns.seen)


@pytest.mark.parametrize(
    ("header", "id_column", "fields"),
    [
        ("Email*,Name (optional),Email (manager),Manager [email]", None, "email name - -"),
        ("id,Name [displayName] Required", None, "id name"),
        ("id,Name,Surname", None, "id first_name last_name"),
        ("id,Full name,Surname", None, "id name -"),
        ("id,Last name", None, "id -"),
        ("Work email,avatar_url", None, "email avatar_url"),
        ("Work email,Email", None, "- email"),
        ("ID,User ID,Email", "user id", "- id email"),
        ("#,id", "#", "id -"),
        ("id,Email,Mail", "Mail", "- - email"),
        ("id,Phone,SMS", None, "id - sms"),
    ],
)
def test_what_each_heading_stands_for(header, id_column, fields):
    _, columns = read(header, id_column)
    assert " ".join(column.field or "-" for column in columns.seen) == fields


def test_a_column_that_may_hold_addresses_is_ignored_with_advice():
    [row], columns = read("id,Mobile Phone,Slack ID,Home mail,Team\n1,+48500100200,+1,a@b.org,A")
    assert row.values == {"id": "1"}
    notes = [column.note for column in columns.seen[1:]]
    assert [note and note.split()[-1] for note in notes] == ["sms.", "slack.", "email.", None]


def test_a_named_id_column_must_be_there():
    with pytest.raises(Invalid, match="no header with the column 'Staff no'"):
        read("id,email\n1,a@example.org", "Staff no")


def test_json_lines_go_by_address_only_if_they_have_no_ids():
    by_address, with_id = '{"email": "A@example.org", "firstName": "A"}\n', '{"id": 1}\n'
    [row], _ = read(by_address, is_json=True)
    assert row.values == {"id": "a@example.org", "email": "A@example.org", "name": "A"}
    assert read(with_id + by_address, is_json=True)[0][1] == BadRow(2, "id", "the row has no id")


def test_a_sheets_cells_are_read_as_typed_or_their_row_says_what_became_of_them():
    sheet = [
        ["Staff, spring"],
        [],
        ["", "id", "name", "sms", "Joined"],
        ["", 123456789012345, " Ada\nNovak", "+48500100200", date(2026, 3, 1), "a note"],
        ["", 1234567890123450000, "Bo"],
        ["", 1.1, "Cy"],
        ["", date(2026, 3, 1), "Di"],
        ["", 8, "#N/A"],
        ["", 9, "Ed", 48500100200],
    ]
    (good, *bad), columns = read(workbook(Notes=[["Read me"]], Staff=sheet, Blank=STAFF[:1]))

    assert (good.line, good.values["id"], good.values["name"]) == (
        4,
        "123456789012345",
        "Ada\nNovak",
    )
    assert [(row.line, row.field) for row in bad] == [
        *((line, "id") for line in (5, 6, 7)),
        (8, "name"),
        (9, "sms"),
    ]
    assert all("spreadsheet" in row.detail for row in bad)
    assert columns.ignored == ["Joined", "column 6"]
    assert columns.notes == ["Only the sheet 'Staff' was read."]


def test_a_hidden_sheet_is_read_only_by_name():
    book = workbook(Old=[["id"], ["bo"]], New=STAFF, hidden=["Old"])
    assert [read(book, sheet=name)[0][0].values["id"] for name in (None, "old")] == ["ada", "bo"]


REFUSED = {
    "'A', 'B' each have such a table": lambda: read(workbook(A=STAFF, B=STAFF)),
    "no sheet 'C': it has 'A'": lambda: read(workbook(A=STAFF), sheet="C"),
    "only an .xlsx workbook has sheets": lambda: read("id\n1", sheet="C"),
    "no header with an id or email column": lambda: read(workbook(A=[["name"]], B=[])),
    "damaged": lambda: read(workbook(A=STAFF)[:-30]),
    "is not an .xlsx": lambda: read(workbook(A=STAFF).replace(b"xl/", b"xx/")),
    "has a password": lambda: read(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"),
    "at most 16 MiB": lambda: read(workbook(A=STAFF) + bytes(MAX_PACKED)),
    "at most 128 MiB": lambda: read(workbook(A=STAFF, padding=MAX_UNPACKED)),
    "can span": lambda: read(workbook(A={1: ["id"], 1_000_000: {"F": 1}})),
    # The library asks for 1.6 GB at once, and aborts when it is refused.
    "too large to read": lambda: read(workbook(A={1: ["id"], 1_000_000: {"AZ": 1}})),
    "stray cell": lambda: read(workbook(A={1: ["id"], 1_048_576: {"XFD": 1}})),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_workbook_that_cannot_be_trusted_is_refused_with_its_cause(cause):
    with pytest.raises(Refusal, match=cause):
        REFUSED[cause]()
