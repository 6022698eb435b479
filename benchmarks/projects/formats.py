"""Saves rows in the forms in which people keep them."""

import io
import json
import sqlite3
import zipfile
from contextlib import closing

from projects.tables import Rows

SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f'xmlns="{SCHEMAS}/spreadsheetml/2006/main"'
LINKS = f"{SCHEMAS}/officeDocument/2006/relationships"
TYPES = "application/vnd.openxmlformats-"


def lines(rows: Rows) -> list[list[object]]:
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def delimited(rows: Rows, mark: str) -> str:
    return "".join(mark.join(map(str, line)) + "\n" for line in lines(rows))


def italian_export(title: str, rows: Rows) -> str:
    """A byte-order mark, a title, semicolons, decimal commas, an empty row and Windows line ends."""
    rows = [{k: f"{v:.2f}".replace(".", ",") if isinstance(v, float) else v for k, v in row.items()} for row in rows]
    return f"\ufeff{title}\n\n{delimited(rows, ';')}{';' * (len(rows[0]) - 1)}\n".replace("\n", "\r\n")


def json_lines(rows: Rows) -> str:
    return "".join(json.dumps(row) + "\n" for row in rows)


def database(table: str, rows: Rows) -> bytes:
    columns = ", ".join(f"{name} {'TEXT' if isinstance(value, str) else 'INTEGER'}" for name, value in rows[0].items())
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f"CREATE TABLE {table} ({columns})")
        db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", lines(rows)[1:])
        db.commit()
        return db.serialize()


def workbook(sheet: str, rows: Rows) -> bytes:
    def cell(at: str, value: object) -> str:
        body = f' t="inlineStr"><is><t>{value}</t></is>' if isinstance(value, str) else f"><v>{value}</v>"
        return f'<c r="{at}"{body}</c>'

    def link(kind: str, target: str) -> str:
        one = f'<Relationship Id="rId1" Type="{LINKS}/{kind}" Target="{target}"/>'
        return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{one}</Relationships>'

    data = "".join(
        f'<row r="{y}">{"".join(cell(f"{chr(65 + x)}{y}", value) for x, value in enumerate(line))}</row>'
        for y, line in enumerate(lines(rows), 1)
    )
    kind = f'ContentType="{TYPES}officedocument.spreadsheetml'
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{TYPES}package.relationships+xml"/>'
        f'<Override PartName="/xl/workbook.xml" {kind}.sheet.main+xml"/>'
        f'<Override PartName="/xl/worksheets/sheet1.xml" {kind}.worksheet+xml"/></Types>',
        "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/sheet1.xml"),
        "xl/workbook.xml": f'<workbook {MAIN} xmlns:r="{LINKS}"><sheets>'
        f'<sheet name="{sheet}" sheetId="1" r:id="rId1"/></sheets></workbook>',
        "xl/worksheets/sheet1.xml": f"<worksheet {MAIN}><sheetData>{data}</sheetData></worksheet>",
    }
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, text in parts.items():
            archive.writestr(zipfile.ZipInfo(name), text)
    return saved.getvalue()
