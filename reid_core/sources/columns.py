"""Which field each column of a sheet holds."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from reid_core.errors import BadFile
from reid_core.sources import cells
from reid_core.sources.dates import any_date, time_of_day
from reid_core.sources.grid import Grid, heading_key, trimmed
from reid_core.sources.options import EXTRA, FIELDS, IGNORE, Question, ReadOptions

BOX_FIELDS = ("box_x", "box_y", "box_width", "box_height")
# A field's own name comes first, then these in order. `ID` and `name` could mean too many things.
_OTHER_HEADINGS = {
    "file": "encountermediaasset0 filepath path imagepath photopath filename imagefile photofile imagename photoname "
    "image photo picture",
    "folder": "relativepath directory",
    "individual": "markedindividualindividualid encounterindividualid identity individualid individualname animalid",
    "species": "scientificname",
    "side": "flank viewpoint",
    "sex": "encountersex",
    "encounter": "encounterid encountersightingid sightingsightingid encounteroccurrenceid occurrenceoccurrenceid",
    "date": "datetime datetimeoriginal timestamp eventdate datetaken",
    "time": "eventtime",
    "year": "encounteryear",
    "month": "encountermonth",
    "day": "encounterday",
    "hour": "encounterhour",
    "minute": "minutes encounterminutes",
    "camera": "cameraid",
    "place": "encounterverbatimlocality encounterlocationid locality locationname location site station",
    "latitude": "encounterdecimallatitude decimallatitude lat gpslatitude",
    "longitude": "encounterdecimallongitude decimallongitude lon long lng gpslongitude",
    "notes": "encounteroccurrenceremarks encounterresearchercomments comments remarks",
    "distinctiveness": "encounterdistinctiveness",
    "box": "bbox",
    "outline": "segmentation",
}
HEADINGS = {
    key: field
    for field in FIELDS
    if field not in (EXTRA, IGNORE)
    for key in (heading_key(field), *_OTHER_HEADINGS.get(field, "").split())
}
_TOGETHER = (("latitude", "longitude"), ("year", "month", "day"), BOX_FIELDS)
# A column is a field by its heading only if its cells agree: all of them, or any.
_CHECKS: dict[str, tuple[Callable[[str], object], Callable[[Iterable[bool]], bool]]] = {
    "quality": (cells.grade, all),
    "distinctiveness": (cells.grade, all),
    "latitude": (cells.latitude, any),
    "longitude": (cells.longitude, any),
    "date": (any_date, any),
    "time": (time_of_day, any),
    "day": (cells.number, any),
    "hour": (cells.number, any),
    "box": (cells.box, any),
    "outline": (cells.mask, any),
}


def likeness(line: Sequence[str], options: ReadOptions) -> tuple[int, ...]:
    """Whether the line has a heading for files, how many fields it names, and how many cells it has."""
    known = HEADINGS | {heading_key(heading): field for heading, field in options.columns}
    fields = {known.get(heading_key(cell)) for cell in line} - {None}
    return "file" in fields, len(fields), sum(map(bool, line))


def map_columns(grid: Grid, options: ReadOptions, headings: Mapping[str, str] = HEADINGS) -> dict[str, str]:
    """Each heading's field: as the person says, else as its spelling and its cells suggest, else EXTRA."""
    chosen = _chosen(grid, options)
    by_key = {heading_key(heading): heading for heading in reversed(grid.headings) if heading not in chosen}
    found: dict[str, str] = {}
    for key, field in headings.items():
        if key in by_key and field not in (*found, *chosen.values()) and _fits(grid, by_key[key], field):
            found[field] = by_key[key]
    for field in _unusable(found, set(chosen.values())):
        found.pop(field, None)
    fields = {heading: field for field, heading in found.items()} | chosen
    if "file" not in fields.values():
        if not grid.lines:
            raise BadFile(grid.name, "the sheet is empty; it needs a row of headings and a row for each photo")
        raise Question(f'{grid.name}: there is no "file" column of photo paths.', "columns", grid.headings, "file")
    return {heading: fields.get(heading, EXTRA) for heading in grid.headings}


def _chosen(grid: Grid, options: ReadOptions) -> dict[str, str]:
    chosen = {}
    for typed, field in options.columns:
        alike = (
            [typed] if typed in grid.headings else [h for h in grid.headings if heading_key(h) == heading_key(typed)]
        )
        if not alike:
            raise BadFile(grid.name, f'no column is headed "{typed}"; there are: {", ".join(grid.headings)}')
        chosen[alike[0]] = field
    for field in set(chosen.values()) - {EXTRA, IGNORE}:
        if len(twins := [heading for heading in chosen if chosen[heading] == field]) > 1:
            raise BadFile(grid.name, f'"{twins[0]}" and "{twins[1]}" cannot both be the {field}; choose one')
    return chosen


def _fits(grid: Grid, heading: str, field: str) -> bool:
    if field not in _CHECKS or heading_key(heading) == "date":
        return True
    (read, enough), position = _CHECKS[field], grid.headings.index(heading)

    def is_read(cell: str) -> bool:
        try:
            read(cell)
        except ValueError:
            return False
        return True

    filled = [cell for line in grid.lines.values() if cells.is_known(cell := trimmed(line[position]))]
    return not filled or enough(map(is_read, filled))


def _unusable(found: Mapping[str, str], chosen: set[str]) -> set[str]:
    """Fields that mean nothing without another, or that another makes needless."""
    have = {*found, *chosen}
    unusable = {field for fields in _TOGETHER if not have.issuperset(fields) for field in fields}
    if "date" in have:
        unusable |= {"year", "month", "day"}
    elif "day" in unusable:
        unusable |= {"time", "hour", "minute"}
    if "time" in have or "hour" not in have:
        unusable |= {"hour", "minute"}
    if heading_key(found.get("file", "")) == "file" and heading_key(found.get("folder", "")) != "relativepath":
        unusable.add("folder")  # `file` is a whole path, except in Timelapse's sheets
    return unusable
