"""A program that prints part of a workbook, as a line of JSON for each row.

Given a sheet's name it prints that sheet. Otherwise it prints each worksheet's name and whether it
is visible. `sheets.py` runs it as a process of its own, because the decoder cannot be cancelled
and aborts its process when it runs out of memory.
"""

import json
import sys

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

MOST_COLUMNS = 2**14
"""No spreadsheet program writes more."""


def main(path: str, name: str | None) -> None:
    try:
        book = CalamineWorkbook.from_filelike(sys.stdin.buffer)  # Goes by the content.
    except CalamineError:
        book = CalamineWorkbook.from_path(path)  # Goes by the suffix, and names the cause.
    if name is None:
        for entry in book.sheets_metadata:
            if entry.typ == SheetTypeEnum.WorkSheet:
                print(json.dumps([entry.name, entry.visible == SheetVisibleEnum.Visible]))
        return
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    if sheet.width > MOST_COLUMNS:
        raise ValueError(f"{sheet.width:,} columns")
    encode = json.JSONEncoder(default=str).encode  # Dates and times become text.
    rows = sheet.iter_rows() if sheet.start else ()
    sys.stdout.writelines(encode(row if row.count("") < len(row) else [""]) + "\n" for row in rows)


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
