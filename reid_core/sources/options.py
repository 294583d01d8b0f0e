"""What a person says about how to read a source, and the question that is asked where reading would be a guess."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from reid_core.errors import ResightError

DATE_ORDERS = DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "day-first", "month-first", "year-first"
EXTRA, IGNORE = "extra", "ignore"  # a column that is kept under its own heading, and one that is left out
FIELDS = (
    *("file", "folder", "individual", "species", "side", "sex", "encounter", "date", "time", "year", "month", "day"),
    *("hour", "minute", "camera", "place", "latitude", "longitude", "notes", "quality", "distinctiveness", "role"),
    *("box", "box_x", "box_y", "box_width", "box_height", "outline", EXTRA, IGNORE),
)
FOLDER_FIELDS = ("individual", "place", "encounter", IGNORE)
_SECONDS = {"y": 365 * 86400, "d": 86400, "h": 3600, "m": 60, "s": 1}
_LONGEST_SHIFT = 100 * _SECONDS["y"]


@dataclass(frozen=True)
class ReadOptions:
    columns: tuple[tuple[str, str], ...] = ()  # a heading and one of FIELDS
    dates: str | None = None  # one of DATE_ORDERS
    shift_clock: tuple[tuple[str, int], ...] = ()  # a camera or a folder ("" for all) and the seconds to add
    keyword_parent: str | None = None  # the XMP keyword under which names are filed
    detections: str | None = None  # the path of a detector's output
    threshold: float = 0.2  # less confident detections are left out
    photos: str | None = None  # the folder that a sheet's paths start from, if not the sheet's own
    sheet: str | None = None  # which worksheet of a workbook
    folders: str | None = None  # which of FOLDER_FIELDS subfolders give; None is individuals, unless that is in doubt
    within: str | None = None  # no path that a source lists, and no link in it, may lead out of this folder

    def __post_init__(self) -> None:
        for heading, field in self.columns:
            if field not in FIELDS:
                raise ResightError(f'The column "{heading}" cannot be "{field}". Choose from: {", ".join(FIELDS)}.')
        if self.dates not in (None, *DATE_ORDERS):
            raise ResightError(f'Dates are {" or ".join(DATE_ORDERS)}, not "{self.dates}".')
        if self.folders not in (None, *FOLDER_FIELDS):
            raise ResightError(f'Folders cannot be "{self.folders}". Choose from: {", ".join(FOLDER_FIELDS)}.')
        if not 0 <= self.threshold <= 1:
            raise ResightError(f"The threshold of detections is from 0 to 1, not {self.threshold}.")

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "ReadOptions":
        values = json.loads(text)
        return cls(**values | {name: tuple(map(tuple, values.get(name, ()))) for name in ("columns", "shift_clock")})

    def answering(self, question: "Question", choice: str) -> "ReadOptions":
        if question.option == "columns":
            others = tuple(pair for pair in self.columns if pair[0] != choice and pair[1] != question.field)
            return replace(self, columns=(*others, (choice, question.field)))
        return replace(self, **{question.option: choice})  # type: ignore[arg-type]


AS_IT_IS = ReadOptions()


class Question(ResightError):
    """A source can be read in several ways. Read it again with `options.answering(question, choice)`."""

    def __init__(self, problem: str, option: str, choices: Sequence[str], field: str = "") -> None:
        self.problem = problem  # for a screen, which offers the choices itself
        self.option = option  # of ReadOptions
        self.choices = tuple(choices)
        self.field = field  # what the chosen heading holds, where the option is `columns`
        if option == "columns":
            advice = f"--column HEADING={field}, where HEADING is one of: {', '.join(choices)}"
        else:
            quoted = (f'"{choice}"' if " " in choice else choice for choice in choices)
            advice = " or ".join(f"--{option.replace('_', '-')} {choice}" for choice in quoted)
        super().__init__(f"{problem} Say which with {advice}")


def parse_column(text: str) -> tuple[str, str]:
    """HEADING=FIELD."""
    heading, equals, field = text.rpartition("=")
    if not equals:
        raise ResightError(f'"{text}" does not say what the column holds. Write HEADING=FIELD, as in Tag=individual.')
    return heading.strip(), field.strip().lower()


def parse_shift(text: str) -> tuple[str, int]:
    """[CAMERA=]AMOUNT, as in +1h, -2d3h30m or cam3=-1:30."""
    camera, _, amount = text.rpartition("=")
    amount = "".join(amount.lower().replace("\N{MINUS SIGN}", "-").split())
    if clock := re.fullmatch(r"([+-]?\d+):(\d\d)(?::(\d\d))?", amount):
        amount = f"{clock[1]}h{clock[2]}m{clock[3] or 0}s"
    if not re.fullmatch(r"[+-]?(\d{1,10}[ydhms])+", amount):
        raise ResightError(f'"{text}" is not a shift of a clock. Write it like +1h, -2d3h30m or CAMERA=+45s.')
    seconds = sum(int(count) * _SECONDS[unit] for count, unit in re.findall(r"(\d+)(\D)", amount))
    if seconds > _LONGEST_SHIFT:
        raise ResightError(f'"{text}" shifts a clock by more than 100 years.')
    return camera.strip(), -seconds if amount.startswith("-") else seconds
