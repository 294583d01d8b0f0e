"""Capture histories for RMark's `import.chdata`, and for the marked package."""

from annotations.formats.csv_sheet import as_sheet
from annotations.formats.histories import capture_histories, plain_names
from annotations.formats.selection import Files, Selection
from annotations.formats.vocabulary import standard_sex


def rmark_files(selection: Selection) -> Files:
    """Separated by tabs, as RMark wants, unless the file is called .csv."""
    histories = capture_histories(selection)
    sexes = (standard_sex(animal) or "unknown" for animal in histories.individuals)
    rows = zip(histories.as_text(), plain_names(selection, histories), sexes, strict=True)
    delimiter = "," if selection.suffix == ".csv" else "\t"
    return {"histories.txt": [as_sheet([("ch", "individual", "sex"), *rows], "utf-8", delimiter)]}
