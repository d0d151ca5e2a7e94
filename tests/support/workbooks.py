"""Small .xlsx workbooks, written by hand so that a test can put any cell anywhere."""

import io
from datetime import date
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

_OPEN_XML = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_OPEN_XML}/spreadsheetml/2006/main"'
_KINDS = f"{_OPEN_XML}/officeDocument/2006/relationships"
_STYLES = (
    f'<styleSheet {_MAIN}><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>'
)


def _cell(place, value):
    if isinstance(value, date):
        return f'<c r="{place}" s="1"><v>{(value - date(1899, 12, 30)).days}</v></c>'
    if not isinstance(value, str):
        return f'<c r="{place}"><v>{value}</v></c>'
    if value.startswith("#"):
        return f'<c r="{place}" t="e"><v>{value}</v></c>'
    return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'


def _sheet(rows):
    lines = []
    for line, row in rows.items() if isinstance(rows, dict) else enumerate(rows, 1):
        cells = row.items() if isinstance(row, dict) else zip("ABCDEFGHIJ", row, strict=False)
        written = (_cell(f"{column}{line}", value) for column, value in cells if value != "")
        lines.append(f'<row r="{line}">{"".join(written)}</row>')
    return f"<worksheet {_MAIN}><sheetData>{''.join(lines)}</sheetData></worksheet>"


def _links(kind, targets):
    links = (f'<Relationship Id="{t}" Type="{_KINDS}/{kind}" Target="{t}"/>' for t in targets)
    space = f"{_OPEN_XML}/package/2006/relationships"
    return f'<Relationships xmlns="{space}">{"".join(links)}</Relationships>'


def workbook(hidden=(), padding=0, **sheets):
    """Each sheet is its rows, as a list or by number. Each row is a list, or cells by letter."""
    paths = {name: f"worksheets/sheet{n}.xml" for n, name in enumerate(sheets, 1)}
    listed = "".join(
        f'<sheet name="{name}" sheetId="{n}" r:id="{path}"'
        f' state="{"hidden" if name in hidden else "visible"}"/>'
        for n, (name, path) in enumerate(paths.items(), 1)
    )
    book = f'<workbook {_MAIN} xmlns:r="{_KINDS}"><sheets>{listed}</sheets></workbook>'
    parts = {
        "_rels/.rels": _links("officeDocument", ["xl/workbook.xml"]),
        "xl/workbook.xml": book,
        "xl/_rels/workbook.xml.rels": _links("worksheet", paths.values()),
        "xl/styles.xml": _STYLES + " " * padding,
    } | {f"xl/{paths[name]}": _sheet(rows) for name, rows in sheets.items()}
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for path, text in parts.items():
            archive.writestr(path, text)
    return file.getvalue()
