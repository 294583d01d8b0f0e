"""A catalog as an Excel workbook: one row for each animal, and a sheet that says what was left out."""

import re

from annotations.formats.animal_table import BOX, POSITION, animal_table
from annotations.formats.selection import Files, Selection
from annotations.formats.workbook import Cell, as_workbook
from reid_core.catalog.edits import GRADES

_NUMBER = re.compile(r"-?(0|[1-9]\d{0,8})(\.\d{1,9})?")


def excel_files(selection: Selection) -> Files:
    table: list[list[Cell]] = list(map(list, animal_table(selection)))
    numeric = [at for at, heading in enumerate(table[0]) if heading in (*BOX, *POSITION, *GRADES)]
    for row in table[1:]:
        for at in numeric:
            if _NUMBER.fullmatch(str(row[at])):  # an imported column of the same name may hold words
                row[at] = float(row[at])
    report = selection.report()
    about = [[line] for line in ("About this export", f"{report.contents}.", *report.omissions)]
    return {"animals.xlsx": [as_workbook({"Animals": table, "About": about})]}
