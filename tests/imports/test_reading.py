import csv
import io
import json

import pytest
from email_validator import EmailNotValidError, validate_email
from hypothesis import given
from hypothesis import strategies as st

from rules.addresses import clean_address
from rules.errors import Invalid
from rules.imports.json_lines import read_json_lines
from rules.imports.lines import MAX_ROW, lines_of
from rules.imports.rows import BadRow, Row
from rules.imports.tables import read_table
from rules.imports.users import Columns, checked

ADA = {"id": "007", "email": "ada@example.org", "name": "Żak, Ada", "time_zone": "Europe/Warsaw"}
CLEAN = 'id,email,name,time_zone\n007,ada@example.org,"Żak, Ada",Europe/Warsaw\n'
HEADER, ROW = CLEAN.splitlines()


def read(content, reader=read_table, charset="utf-8"):
    file = io.BytesIO(content if isinstance(content, bytes) else content.encode())
    columns = Columns({})
    return list(
        checked(reader(lines_of(file, charset, lambda: None), columns), columns)
    ), columns.ignored


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        "id;email;name;time_zone\n007;ada@example.org;Żak, Ada;Europe/Warsaw\n",
        "id\temail\tname\ttime_zone\n007\tada@example.org\tŻak, Ada\tEurope/Warsaw\n",
        "sep=|\nid|email|name|time_zone\n007|ada@example.org|Żak, Ada|Europe/Warsaw\n",
        "sep=^\nid^email^name^time_zone\n007^ada@example.org^Żak, Ada^Europe/Warsaw\n",
        f'User ID,E-mail,FULL NAME,"Time\nZone"\n{ROW}\n',
        f'"Our staff; all of them\nUser,admin,,\n,,,\n\n{HEADER}\n,,,\n{ROW}\n  \n,,,\n',
        f"{HEADER},,\n{ROW},,\n",
        f"{HEADER}\n{ROW},\n\ufeff{HEADER}\n",
        ' id , email , name , tz\n 007 , ada@EXAMPLE.org , "Żak, Ada" ,\xa0europe/warsaw \n',
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(content):
    rows, ignored = read(content)
    assert ([row.values for row in rows], ignored) == ([ADA], [])


@pytest.mark.parametrize("charset", ["utf-16", "windows-1250"])
def test_another_encoding_is_read_only_when_named(charset):
    assert read(CLEAN.encode(charset), charset=charset)[0] == [Row(2, ADA)]
    with pytest.raises(Invalid, match=r"line [12] is not utf-8 text.*--encoding"):
        read(CLEAN.encode(charset))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("\n\n", "the file is empty"),
        ("team,name\nSales,A\n", "no header with an id or email column"),
        ("id,Email,E-mail address\n", "'Email' and 'E-mail address' both stand for email"),
        ('id,name\n1,A\n2,"B\n3,C\n', "line 3 opens a quote"),
        ('id,name\n1,"A\n2,"B, b"\n3,C\n', "line 2 opens a quote"),
        ('id,name\n1,"A', "line 2 opens a quote"),
        ('id,name\n1,"A\n' + "2,B\n" * MAX_ROW, "line 2 opens a quote"),
        ("id\n" + "x" * 2 * MAX_ROW, "line 2 is longer than"),
        (b"PK\x03\x04\x14\x00", "line 1 has a NUL character"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_table_that_cannot_be_trusted_is_refused_with_its_cause(content, cause):
    with pytest.raises(Invalid, match=cause):
        read(content)


@pytest.mark.parametrize(
    ("row", "field", "cause"),
    [
        *((f"{id_},,", "id", "spreadsheet") for id_ in ("1.23E+11", '"1,2E+11"', "42.0", "#REF!")),
        ("Total,,", "id", "a row of totals"),
        (",a@example.org,", "id", "no id"),
        ("x" * 129 + ",,", "id", "128"),
        ("1,nobody,", "email", "Not a valid email address"),
        ("1,,Mars/Olympus", "time_zone", "unknown time zone 'Mars/Olympus'"),
        ("1,,UTC,more", None, "put quotes around"),
        ("3 users in all", None, "the header has 3 cells and this row 1"),
    ],
)
def test_a_bad_row_names_its_line_and_cause_and_spares_the_next(row, field, cause):
    (bad, good), _ = read(f"Title\nid,email,tz\n{row}\n12e45,,\n")
    assert (bad.line, bad.field) == (3, field)
    assert cause in bad.detail
    assert good == Row(4, {"id": "12e45", "email": None, "time_zone": None})


def test_unknown_columns_are_named():
    rows, ignored = read(",id,Team,locale\n0,1,Sales,pt_BR\n")
    assert (rows, ignored) == ([Row(2, {"id": "1", "language": "pt-BR"})], ["Team", "column 1"])


def test_each_json_line_stands_alone():
    lines = [
        '{"userId": 42, "name": null, "email": " ", "team": {"a": 1}}',
        "",
        '{"id": "a", "email": ',
        '{"id": 1.23e11}',
        '{"id": "a", "id": "b"}',
        '"a"',
        '{"id": "a", "name": "\\ud800", "\\ud800": 1}',
        '{"id": "a", "x": ' + "[" * 20_000,
    ]
    (first, *bad), ignored = read("\r\n".join(lines), read_json_lines)
    assert first == Row(1, {"id": "42", "name": None, "email": None})
    assert [(row.line, row.field) for row in bad] == [
        (3, None),
        (4, "id"),
        (5, "id"),
        (6, None),
        (7, "name"),
        (8, None),
    ]
    assert ignored == ["team", "?"]


@pytest.mark.parametrize("document", [[ADA], ADA])
def test_a_json_document_is_refused_as_a_whole(document):
    with pytest.raises(Invalid, match="not JSON Lines"):
        read(json.dumps(document, indent=2), read_json_lines)


@given(
    names=st.lists(st.text("ab ż,;|\t\"'\n\\\u2028", max_size=8), max_size=6),
    delimiter=st.sampled_from(",;\t|"),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    above=st.sampled_from(["", "\ufeff", "All users, by team\n\n"]),
    order=st.permutations(["ID", "Name", "Notes"]),
)
def test_whatever_a_csv_writer_saves_is_read_back_with_its_lines(
    names, delimiter, ending, quoting, above, order
):
    file = io.StringIO()
    file.write(above)
    writer = csv.DictWriter(file, order, delimiter=delimiter, quoting=quoting, lineterminator="\n")
    writer.writeheader()
    expected = []
    for number, name in enumerate(names):
        line = file.getvalue().count("\n") + 1
        expected.append(Row(line, {"id": f"u{number}", "name": name.strip() or None}))
        writer.writerow({"ID": f"u{number}", "Name": name, "Notes": name[::-1]})
    assert read(file.getvalue().replace("\n", ending)) == (expected, ["Notes"])


@given(
    st.sampled_from([b"", b"id,name\n", b'{"id": 1}\n']),
    st.binary() | st.text('id,;"\n\r {}:1').map(str.encode),
    st.sampled_from([read_table, read_json_lines]),
    st.sampled_from(["utf-8", "utf-16", "windows-1252", "idna", "hex", ""]),
)
def test_any_bytes_give_rows_in_order_or_a_refusal(start, rest, reader, charset):
    try:
        rows, _ = read(start + rest, reader, charset)
    except Invalid:
        return
    assert [row.line for row in rows] == sorted({row.line for row in rows})
    assert all(isinstance(row, BadRow) or row.values["id"] for row in rows)


@given(
    st.text("aB1._+'-", max_size=6) | st.sampled_from(["Postmaster", "a" * 64, "a" * 65]),
    st.text("aB1.-", max_size=6) | st.sampled_from(["Example.ORG", "xn--fa-hia.de"]),
)
def test_the_quick_check_of_plain_addresses_agrees_with_the_validator(local, domain):
    address = f"{local}@{domain}"
    try:
        expected = validate_email(address, check_deliverability=False, strict=True).normalized
    except EmailNotValidError:
        with pytest.raises(Invalid):
            clean_address(address)
    else:
        assert clean_address(address) == expected
