import json
from datetime import date

import pytest

from reid_core.catalog import queries
from reid_core.catalog.sightings import companions, offset_km, sightings, track
from reid_core.catalog.summary import summarise
from resight.cli import main
from tests.results.plain_record import add, empty_catalog, open_screen

RIVER, HILL = (-1.2345, 35.1234), (-1.2245, 35.1234)


@pytest.fixture
def season(tmp_path):
    catalog = empty_catalog(tmp_path)
    for second, side in enumerate(("left", "left", "right")):  # a burst
        add(catalog, "007", encounter="a", date=f"2024-01-31T23:50:0{second}", side=side, location=RIVER)
    add(catalog, "Bo", encounter="a", date="2024-02-01T00:10:00", side="left", location=RIVER)  # past midnight
    add(catalog, "Far", date="2024-01-31T23:50:00", side="right", location=HILL)
    add(catalog, "Late", date="2024-02-01T00:30:00", location=RIVER)
    add(catalog, "007", "Bo", None, date="2024-03-05", place="Hill", location=HILL)
    add(catalog, "Far", date="2024-03-05T12:00:00+09:00", place="hill")
    add(catalog, "007")
    return catalog


def test_a_burst_is_one_sighting(season):
    summary = summarise(season.record)

    assert (summary.individuals, summary.encounters, summary.seen_once, summary.undated) == (4, 8, 1, 1)
    assert summary.discovery() == [(date(2024, 1, 31), 2, 2), (date(2024, 2, 1), 4, 4), (date(2024, 3, 5), 7, 4)]
    assert summary.over_time("week") == [(date(2024, 1, 29), 4, 4, 4), (date(2024, 3, 4), 3, 3, 0)]
    assert summary.over_time("year") == [(date(2024, 1, 1), 7, 4, 4)]


def test_figures_follow_a_merge_but_not_a_change_that_was_rolled_back(season):
    with pytest.raises(KeyError), season.record.transaction():
        season.correct().delete_photo(1)
        assert season.individuals()[0].photos == 4
        raise KeyError
    season.correct().set_sex("Bo", "male")  # takes the same revision
    assert season.individuals()[0].photos == 5
    assert summarise(season.record).individuals == 4

    season.correct().merge("Late", "Far")

    assert (summarise(season.record).individuals, summarise(season.record).seen_once) == (3, 0)


def test_an_individual_has_a_timeline_a_track_and_companions(season):
    individual = queries.known_individual(season.record, "007")
    seen = sightings(season.record, individual)

    assert [(each.photos, each.sides) for each in seen] == [(3, ("left", "right")), (1, ()), (1, ())]
    assert seen[-1].date is None
    assert [(east, round(north, 3)) for _, east, north in track(seen)] == [(0, 0), (0, 1.112)]
    assert [each[1:] for each in companions(season.record, individual)] == [("Bo", 2, 1), ("Far", 1, 0)]
    assert offset_km((0, 179.5), (0, -179.5)) == pytest.approx((111.2, 0))


def test_the_command_gives_the_same_figures_without_coordinates(season, capsys):
    def summary(*options, status=0):
        assert main(["summary", "--catalog", str(season.folder), *options]) == status
        printed = capsys.readouterr().out
        assert "35.12" not in printed
        return printed

    figures = json.loads(summary("--json", "--by", "month"))
    assert figures["flanks"] == {"both": ["007"], "left": ["Bo"], "right": ["Far"], "unknown": ["Late"]}
    assert figures["over_time"][1] == {"start": "2024-02-01", "encounters": 2, "individuals": 2, "new": 2}
    assert "Encounters: 8 (1 without a date)" in summary()
    assert "With Bo: 2 encounters" in summary("--individual", "007")
    assert len(json.loads(summary("--individual", "007", "--json"))["encounters"]) == 3
    summary("--individual", "7", status=2)


def test_the_screens_draw_the_figures(season, monkeypatch):
    results = open_screen("results", season, monkeypatch)
    assert [each.value for each in results.metric] == ["4", "8", "1", "1"]

    individual = queries.known_individual(season.record, "007")
    page = open_screen("catalog", season, monkeypatch, individual=individual, **{"individual-section": "Sightings"})
    assert "3 encounters, 1 without a date" in [each.value for each in page.caption]
    next(each for each in page.button if "Bo" in each.label).click().run()
    assert page.header[0].value == "Bo"


def test_an_empty_catalog_has_no_results_and_no_doubts(tmp_path, monkeypatch):
    for name in ("results", "trust"):
        assert "until some animals have a name" in open_screen(name, empty_catalog(tmp_path), monkeypatch).info[0].value
