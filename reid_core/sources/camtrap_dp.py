"""A Camtrap DP: deployments, media and observations, in three tables that `datapackage.json` lists."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from reid_core.errors import BadFile
from reid_core.sources import cells
from reid_core.sources.dates import iso_dates
from reid_core.sources.documents import laid_out_as, read_json, text_of
from reid_core.sources.entry import LABELS, Entry, Outline
from reid_core.sources.grid import grid_of, heading_key, text_lines, trimmed
from reid_core.sources.locating import is_web_address
from reid_core.sources.member import Member, with_slashes
from reid_core.sources.options import ReadOptions
from reid_core.sources.rows import Row, entries_of
from reid_core.sources.trees import Tree

KIND = "Camtrap DP"
DESCRIPTOR = "datapackage.json"
_NEEDED = {
    "deployments": ("deploymentID",),
    "media": ("mediaID", "deploymentID", "filePath"),
    "observations": ("deploymentID", "observationType"),
}
_NO_ANIMAL = ("blank", "human", "vehicle")
_BOX = ("bboxx", "bboxy", "bboxwidth", "bboxheight")
_OBSERVED = {
    "individualid": "individual",
    "scientificname": "species",
    "sex": "sex",
    "eventid": "encounter",
    "observationcomments": "notes",
}
_KEPT = {"lifestage": "lifeStage", "behavior": "behavior"}

Record = defaultdict[str, str]  # cells by `heading_key`, and "where"


def camtrap_entries(descriptor: Member, tree: Tree, options: ReadOptions) -> list[Entry]:
    """Their photos are yet to be located."""
    name = str(descriptor.path)
    with laid_out_as(KIND, name):
        resources = {resource["name"]: resource for resource in read_json(descriptor)["resources"]}
        deployments, media, observations = (_table(resources[table], descriptor, tree) for table in _NEEDED)
    by_id = {deployment["deploymentid"]: deployment for deployment in deployments}
    observed = _observed(media, observations, name, options)
    rows, names = [], []
    for photo in media:
        for row, several in _rows(photo, by_id.get(photo["deploymentid"], Record(str)), observed[photo["where"]], name):
            rows.append(row)
            names.append(several)
    entries = entries_of(rows, name, options)
    return [entry.named(several) if several else entry for entry, several in zip(entries, names, strict=True)]


def _table(resource: dict[str, Any], descriptor: Member, tree: Tree) -> list[Record]:
    table, needed = resource["name"], _NEEDED[resource["name"]]
    if "data" in resource:
        lines = {
            number: {key: text_of(cell) for key, cell in line.items()}
            for number, line in enumerate(resource["data"], 1)
        }
    else:
        path = with_slashes(resource["path"])
        if is_web_address(path) or not (found := tree.at(descriptor.path.parent / path)):
            raise BadFile(str(descriptor.path), f"its table {path} is not beside it, and Resight fetches nothing")
        name, keys = str(found[0].path), set(map(heading_key, needed))
        grid = grid_of(
            text_lines(found[0].content(), name, lambda line: (len(keys & set(map(heading_key, line))),)), name
        )
        if lacking := [heading for heading in needed if heading_key(heading) not in map(heading_key, grid.headings)]:
            raise BadFile(name, f'there is no "{lacking[0]}" column, which {KIND} demands')
        lines = {number: dict(zip(grid.headings, line, strict=True)) for number, line in grid.lines.items()}
    return [
        Record(str, {heading_key(key): trimmed(cell) for key, cell in line.items()}, where=f"{table}, line {number}")
        for number, line in lines.items()
    ]


def _observed(
    media: Sequence[Record], observations: Sequence[Record], name: str, options: ReadOptions
) -> dict[str, list[Record]]:
    """Each photo's own observations, or else those of the event in whose span it was taken."""
    own: dict[str, list[Record]] = defaultdict(list)
    events: dict[str, list[Record]] = defaultdict(list)
    for each in observations:
        (own[each["mediaid"]] if each["mediaid"] else events[each["deploymentid"]]).append(each)
    spans = [each for deployment in events.values() for each in deployment]
    times = {f"{each['where']}, {key}": each[key] for each in spans for key in ("eventstart", "eventend")}
    times = iso_dates(times | {photo["where"]: photo["timestamp"] for photo in media}, name, options.dates)
    for each in spans:
        each["start"], each["end"] = (times.get(f"{each['where']}, {key}", "") for key in ("eventstart", "eventend"))
    observed = {}
    for photo in media:
        taken = times.get(photo["where"])
        during = [each for each in events[photo["deploymentid"]] if taken and each["start"] <= taken <= each["end"]]
        observed[photo["where"]] = _with_event(own[photo["mediaid"]], during)
    return observed


def _with_event(own: list[Record], during: list[Record]) -> list[Record]:
    """An event of one individual names the one animal that its photo shows."""
    animals = [each for each in own if each["observationtype"].lower() not in _NO_ANIMAL]
    if len(animals) == len(during) == 1:
        return [Record(str, during[0] | {key: cell for key, cell in animals[0].items() if cell})]
    return own or during


def _rows(photo: Record, deployment: Record, observed: list[Record], name: str) -> Iterator[tuple[Row, list[str]]]:
    """With each row, the names that it stands for where they have no box each."""
    is_online = is_web_address(photo["filepath"])
    fields = {
        "file": photo["filename"] if is_online and photo["filename"] else photo["filepath"],
        "date": photo["timestamp"],
        "place": deployment["locationname"] or deployment["locationid"],
        "latitude": deployment["latitude"],
        "longitude": deployment["longitude"],
        "camera": deployment["cameraid"],
    }
    where = "; ".join(filter(None, (deployment["where"], photo["where"])))
    animals = [each for each in observed if each["observationtype"].lower() not in _NO_ANIMAL]
    boxed = [each for each in animals if all(cells.is_known(each[key]) for key in _BOX)]
    if not animals:
        yield Row(where, fields, outlines=() if observed else None), []
    for each in boxed:
        with laid_out_as(KIND, name, each["where"]):
            outline = Outline(cells.box_of(each[key] for key in _BOX), fractions=True)
        yield replace(_row(where, fields, each), outlines=(outline,)), []
    if animals and not boxed:
        names = list(dict.fromkeys(filter(None, (_name(each["individualid"]) for each in animals))))
        row = _row(where, fields, next((each for each in animals if each["individualid"]), animals[0]))
        if len(names) > 1:
            row = Row(row.where, fields | {"encounter": row.fields.get("encounter", "")})
        yield row, names if len(names) > 1 else []


def _row(where: str, fields: dict[str, str], observation: Record) -> Row:
    row = Row(f"{where}; {observation['where']}", dict(fields))
    row.fields |= {field: _name(observation[key]) for key, field in _OBSERVED.items()}
    row.extra |= {heading: observation[key] for key, heading in _KEPT.items() if _name(observation[key])}
    for tag in filter(None, _name(observation["observationtags"]).split("|")):
        key, _, value = map(str.strip, tag.partition(":"))
        if key.lower() in LABELS:
            row.fields[key.lower()] = value
        else:
            row.extra[key] = value or "yes"
    return row


def _name(cell: str) -> str:
    """The standard's schemas declare these as missing values."""
    return "" if cell in ("NA", "NaN", "nan") else cell
