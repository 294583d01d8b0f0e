"""A printable ID sheet: one web page that holds its own pictures, with the best of each side of each individual."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from html import escape

from annotations.formats.encounters import day_of
from annotations.formats.leaving_photos import keep_with_photos, needing_photo
from annotations.formats.selection import Files, Selection
from reid_core.catalog.queries import Animal
from reid_core.names import natural_order
from reid_core.parallel import in_parallel
from reid_core.wording import counted

MOST_PICTURES = 2  # of one individual
_UNGRADED = 1.5  # ranks below a fair photo and above a poor one
_STYLE = """
@page { margin: 12mm }
body { font: 10pt system-ui, sans-serif; color: #000; background: #fff; max-width: 186mm; margin: 4mm auto }
h1 { font-size: 16pt; margin: 0 }
main { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 3mm }
section { border: 0.2mm solid #888; border-radius: 1.5mm; padding: 2mm; break-inside: avoid; overflow-wrap: anywhere }
h2 { font-size: 13pt; margin: 0 }
section p { margin: 0.5mm 0 1.5mm; font-size: 8.5pt }
section div { display: flex; gap: 2mm }
figure { flex: 1; min-width: 0; margin: 0; font-size: 8pt; text-align: center }
img { display: block; width: 100%; height: 36mm; object-fit: contain }
"""


def id_sheet_files(selection: Selection) -> Files:
    selection.keep_named()
    keep_with_photos(selection, always=True)
    selection.require_any()
    selection.notes.append("Open it in a browser and print it. It needs no other file.")
    return {"id-sheet.html": map(str.encode, _page(selection))}


def _page(selection: Selection) -> Iterator[str]:
    by_name = defaultdict(list)
    for animal in selection.animals:
        by_name[animal.individual or ""].append(animal)
    title = escape(selection.catalog.folder.name)
    yield f'<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>{title}</title><style>{_STYLE}</style>\n'
    yield f"<h1>{title}</h1><p>{counted(len(by_name), 'individual')} on {date.today()}</p><main>\n"
    names = sorted(by_name, key=natural_order)
    yield from in_parallel(
        lambda name: _card(selection, name, by_name[name]), names, "Drawing individuals", selection.progress
    )
    yield "</main></html>\n"


def _card(selection: Selection, name: str, animals: list[Animal]) -> str:
    days = sorted(set(filter(None, map(day_of, animals))))
    seen = " to ".join(dict.fromkeys(days[:1] + days[-1:]))
    facts = " · ".join(filter(None, (animals[0].sex, counted(len(animals), "photo"), seen)))
    figures = "".join(_figure(selection, animal) for animal in _best_of_each_side(animals))
    return f"<section><h2>{escape(name)}</h2><p>{escape(facts)}</p><div>{figures}</div></section>\n"


def _best_of_each_side(animals: list[Animal]) -> list[Animal]:
    """By a person's grade, then by size."""
    best = {each.side: each for each in sorted(animals, key=lambda each: (each.quality or _UNGRADED, each.box.area))}
    sides = sorted(best, key=lambda side: (side not in ("left", "right"), side is None, side or ""))
    return [best[side] for side in sides[:MOST_PICTURES]]


def _figure(selection: Selection, animal: Animal) -> str:
    with needing_photo():
        picture = b64encode(selection.catalog.thumbnail(animal)).decode()
    caption = escape(" · ".join(filter(None, (animal.side or "side not recorded", day_of(animal)))))
    return f'<figure><img alt="" src="data:image/jpeg;base64,{picture}"><figcaption>{caption}</figcaption></figure>'
