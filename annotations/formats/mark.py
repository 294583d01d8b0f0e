"""An encounter history file for Program MARK: one group, with names and occasions in comments."""

from annotations.formats.histories import as_word, capture_histories, plain_names
from annotations.formats.selection import Files, Selection


def mark_files(selection: Selection) -> Files:
    histories = capture_histories(selection)
    lines = [
        f"/* Occasion {number}: {each.start} to {each.end}{f' ({as_word(each.name)})' if each.name else ''} */"
        for number, each in enumerate(histories.occasions.ranges, 1)
    ]
    names = plain_names(selection, histories)
    lines += [f"/* {name} */ {history} 1;" for name, history in zip(names, histories.as_text(), strict=True)]
    return {"histories.inp": ["".join(f"{line}\r\n" for line in lines).encode()]}  # MARK is a Windows program
