"""Prints each visible sheet of a workbook: a form feed, its name on a line, and its rows as CSV.

No cell can hold a form feed, since XML cannot. The status is 3 without openpyxl.
"""
import csv
import datetime
import importlib
import mimetypes
import re
import sys

NO_LIBRARY = 3
# Such as 0000000, "S"0000000 or 000\-00\-0000, with which a number is shown as an id.
LITERAL = r'"[^"]*"|\\.|[- ]'
ID_FORMAT = re.compile(rf"(?:{LITERAL}|0)*0")


def as_id(number: int, shape: str) -> str:
    parts = re.findall(rf"{LITERAL}|0", shape)
    digits = str(number).zfill(parts.count("0"))
    text = ""
    while parts:
        part = parts.pop()
        if part == "0":
            kept = len(digits) - 1 if "0" in parts else 0
            part, digits = digits[kept:], digits[:kept]
        text = part.strip('"').lstrip("\\") + text
    return text


def as_text(value: object, shape: str) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    if isinstance(value, int) and value >= 0 and ID_FORMAT.fullmatch(shape):
        return as_id(value, shape)
    if isinstance(value, float):
        # Excel keeps 15 digits, so a longer id comes out as rounded.
        return f"{value:.15G}"
    if isinstance(value, datetime.datetime):
        return f"{value:%Y-%m-%d %H:%M}"
    return "" if value is None else str(value)


def main() -> None:
    # The library takes these if they are there. They are slow to load, and start threads.
    sys.modules.update(dict.fromkeys(["numpy", "pandas", "PIL", "lxml"]))  # type: ignore[arg-type]
    # It would read these too, which the sandbox does not allow.
    mimetypes.knownfiles.clear()
    try:
        openpyxl = importlib.import_module("openpyxl")
    except ImportError:
        sys.exit(NO_LIBRARY)
    writer = csv.writer(sys.stdout, lineterminator="\n")
    for sheet in openpyxl.load_workbook(sys.argv[1], read_only=True, data_only=True).worksheets:
        if sheet.sheet_state != "visible":
            continue
        print("\f" + sheet.title)
        # Some writers state too small a range, and the rows past it would be lost.
        sheet.reset_dimensions()
        for row in sheet.rows:
            writer.writerow(as_text(cell.value, cell.number_format or "") for cell in row)


main()
