"""Print a catalog's figures: individuals, encounters, sightings over time, flanks known and agreement."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from reid_core.progress import Progress
from reid_core.wording import counted
from resight.cli import options
from resight.cli.status import Status
from resight.cli.terminal import emit, emit_json

if TYPE_CHECKING:
    from reid_core import Catalog

PERIODS = "day", "week", "month", "year"


def add_arguments(parser: ArgumentParser) -> None:
    options.add_catalog(parser)
    parser.add_argument("--by", choices=PERIODS, help="the period to count sightings by (default: one that fits)")
    parser.add_argument("--individual", metavar="NAME", help="this one's encounters and companions instead")
    options.add_json(parser)


def run(arguments: Namespace, progress: Progress) -> Status:
    from reid_core import Catalog

    catalog, name = Catalog(arguments.catalog), arguments.individual
    figures = _of_catalog(catalog, arguments.by) if name is None else _of_individual(catalog, name)
    if arguments.json:
        emit_json(figures)
    else:
        emit("\n".join(_catalog_lines(figures) if name is None else _individual_lines(figures)))
    return Status.DONE


def _of_catalog(catalog: "Catalog", period: str | None) -> dict[str, Any]:
    from annotations.review.disagreements import open_disagreements
    from annotations.review.second_review import Agreement, agreement
    from reid_core.catalog.summary import FLANKS, known_flanks, summarise

    def rated(each: Agreement) -> dict[str, Any]:
        return each._asdict() | {"rate": each.rate}

    summary, counts, flanks = summarise(catalog.record), catalog.counts(), known_flanks(catalog.record)
    period, (overall, reviewers, deciders) = period or summary.fitting_period, agreement(catalog.record)
    return {
        "individuals": summary.individuals,
        "encounters": summary.encounters,
        "seen_once": summary.seen_once,
        "undated_encounters": summary.undated,
        "unnamed_animals": counts.animals - counts.named,
        "discovery": [each._asdict() | {"day": each.day.isoformat()} for each in summary.discovery()],
        "period": period,
        "over_time": [each._asdict() | {"start": each.start.isoformat()} for each in summary.over_time(period)],
        "flanks": {each: [one.name for one in catalog.individuals() if flanks.get(one.id) == each] for each in FLANKS},
        "agreement": {
            "overall": rated(overall),
            "reviewers": {person: rated(each) for person, each in reviewers.items()},
            "deciders": {person: rated(each) for person, each in deciders.items()},
            "to_settle": len(open_disagreements(catalog.record)),
        },
    }


def _of_individual(catalog: "Catalog", name: str) -> dict[str, Any]:
    from reid_core.catalog.queries import known_individual
    from reid_core.catalog.sightings import companions, sightings
    from reid_core.errors import ResightError

    if (individual := known_individual(catalog.record, name)) is None:
        raise ResightError(f"There is no individual called {name}.")
    return {
        "encounters": [
            {
                "date": each.date and each.date.isoformat(),
                "place": each.place,
                "photos": each.photos,
                "sides": each.sides,
            }
            for each in sightings(catalog.record, individual)
        ],
        "companions": [
            {"individual": each.name, "encounters": each.encounters, "same_photo": each.same_photo}
            for each in companions(catalog.record, individual)
        ],
    }


def _catalog_lines(figures: dict[str, Any]) -> list[str]:
    flanks, agreement = {each: len(names) for each, names in figures["flanks"].items()}, figures["agreement"]
    lines = [
        "Individuals: {individuals} ({seen_once} seen once)".format_map(figures),
        "Encounters: {encounters} ({undated_encounters} without a date)".format_map(figures),
        "Animals without a name: {unnamed_animals}".format_map(figures),
        "Known from both sides: {both}; left only: {left}; right only: {right}; no side: {unknown}".format_map(flanks),
    ]
    if agreement["reviewers"]:
        for who, each in (("Second review", agreement["overall"]), *agreement["reviewers"].items()):
            lines.append("{}: {agreed} agreed, {differed} differed, {unsure} could not tell".format(who, **each))
            lines[-1] += "" if each["rate"] is None else f" ({each['rate']:.0%})"
        lines.append(f"Disagreements to settle: {agreement['to_settle']}")
    if figures["over_time"]:
        lines += ["", f"{figures['period'].title():10}  Encounters  Individuals    New  Known so far"]
    known = 0
    for each in figures["over_time"]:
        known += each["new"]
        lines.append("{start}  {encounters:10}  {individuals:11}  {new:5}  {:12}".format(known, **each))
    return lines


def _individual_lines(figures: dict[str, Any]) -> list[str]:
    return [
        *(
            "  ".join(filter(None, [each["date"] or "No date", each["place"], counted(each["photos"], "photo")]))
            for each in figures["encounters"]
        ),
        *(f"With {each['individual']}: {counted(each['encounters'], 'encounter')}" for each in figures["companions"]),
    ]
