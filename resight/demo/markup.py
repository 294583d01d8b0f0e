"""What a visitor sees, as HTML for page.js. Pictures travel inside it, so none has a file or an address."""

import base64
from collections.abc import Iterable, Sequence
from html import escape

from reid_core.arrays import Grey, Rgb
from reid_core.catalog.identification import Candidate
from reid_core.geometry import Origin, size_of
from reid_core.matching import drawing
from reid_core.matching.comparison import Comparison
from reid_core.matching.evidence import Evidence
from reid_core.media.encode import to_jpeg, to_png
from reid_core.profiles import Settings
from reid_core.segmentation.chip import Chip, Frame
from resight.demo.examples import Examples
from resight.demo.gallery import DOWNLOAD_NAME, Gallery
from resight.demo.search import Search

QUALITY, EXAMPLE_SIDE = 80, 240
Spot = tuple[float, float]


def example_buttons(examples: Examples) -> str:
    buttons = (
        _button(_image(photo.pixels(EXAMPLE_SIDE), f"Example {at + 1}"), "example", at)
        for at, photo in enumerate(examples.photos)
    )
    return f"<p>No photo at hand? Try an example:</p>{_row(buttons, 'examples')}"


def search_result(search: Search, published: bool, spot: Spot | None = None) -> str:
    chip, evidence = search.found.chip, search.evidence
    whole = drawing.frame_picture(Frame(search.photo), [each.chip.region for each in search.animals])
    stages = [_figure(whole, "Photo"), *_mask_and_pattern(chip, search.catalog.fitted_settings)]
    if evidence:
        stages.append(_figure(evidence.heatmaps()[0], "Heatmap", "where they agree"))
    parts = [f"<h2>{escape(search.photo.name)}</h2>"]
    if chip.region.origin == Origin.ROUGH and not search.crops and not search.animal.recorded:
        parts.append(_note("No animal was detected, so the whole photo is taken for one. Check its mask."))
    if len(search.animals) > 1:
        numbers = range(len(search.animals))
        parts.append(_row(_button(f"Animal {at + 1}", "animal", at, at == search.number) for at in numbers))
    parts += [_row(stages, "tiles"), _row([_button("Fix the mask", "paint")]), "<h3>Candidates</h3>"]
    if published:
        places = enumerate(("In my gallery", "In the host’s catalog"))
        parts.append(_row(_button(label, "source", at, at == bool(search.host)) for at, label in places))
    parts.append(_candidates(search))
    if evidence and search.candidate:
        parts += [f"<h3>Evidence for {escape(search.candidate.individual)}</h3>", _evidence(evidence, "spot", spot)]
    return "".join([*parts, _naming(search, published)])


def mask_painter(search: Search) -> str:
    view = search.painting_view
    picture = Frame(search.photo).picture(view)
    mask = _address(to_png(search.animal.chip.region.within(view, size_of(picture))), "png")
    tools = [
        '<label><input type="radio" name="tool" value="paint" checked> Paint</label>',
        '<label><input type="radio" name="tool" value="erase"> Erase</label>',
        '<label>Brush <input type="range" name="brush" min="1" max="20" value="7"></label>',
    ]
    return (
        f"<h2>Fix the mask</h2>{_note('Yellow is what counts as the animal.')}{_row(tools)}"
        f'<div class="painter">{_image(picture, "Photo")}<canvas data-mask="{mask}"></canvas></div>'
        + _row([_button("Match again", "mask", chosen=True), _button("Cancel", "show")])
    )


def comparison_result(chips: Sequence[Chip | None], comparison: Comparison | None, spot: Spot | None = None) -> str:
    stages = (figure for chip in chips if chip for figure in _mask_and_pattern(chip, Settings()))
    if comparison is None:
        return _row(stages, "tiles") + _note("Now add the other photo.")
    return (
        f"<h2>They agree on {comparison.agreement:.0%} of the first animal</h2>"
        + _note("This is an area, not a probability. Pose, light and a different side all lower it.")
        + _evidence(comparison.evidence, "compared-spot", spot)
        + _row(stages, "tiles")
    )


def gallery_listing(gallery: Gallery) -> str:
    own, examples = gallery.own_animals(), gallery.example_animals()
    tiles = (
        f"<figure>{_jpeg(gallery.catalog.thumbnail(animal), '')}"
        f"<figcaption><b>{escape(animal.individual or 'No name')}</b></figcaption>"
        f"{_button('Remove', 'remove', animal.id)}</figure>"
        for animal in own
    )
    parts = [f"<h2>Your photos: {len({each.photo_id for each in own})} of at most {gallery.most_photos}</h2>"]
    parts.append(_row(tiles, "tiles small"))
    if examples:
        parts.append(_note(f"Searches also look at {len(examples)} example photos."))
        parts.append(_row([_button("Leave out the examples", "no-examples")]))
    return "".join(parts)


def download_link(address: str) -> str:
    return f'<p><a download="{DOWNLOAD_NAME}" data-fetch="{escape(address)}">{DOWNLOAD_NAME}</a></p>' + _note(
        "Unpack it, and open the folder from the Catalog screen of Resight’s workbench."
    )


def leaving_address(address: str) -> str:
    return f'<span data-leave="{escape(address)}"></span>'


def _candidates(search: Search) -> str:
    found = search.found
    if not found.candidates:
        return _note("There is no other named animal to compare this one with yet.")

    def tile(rank: int, each: Candidate) -> str:
        chance = "" if each.probability is None else f"{each.probability:.0%} likely · "
        label = f"<b>{rank + 1}. {escape(each.individual)}</b><small>{chance}Score {each.score:.2f}</small>"
        picture = _jpeg(search.catalog.thumbnail(each.animal), "")
        return _button(picture + label, "candidate", rank, each is search.candidate)

    with search.discreetly():
        tiles = _row((tile(*each) for each in enumerate(found.candidates)), "tiles small")
    if found.p_new is None:
        return tiles + _note("Scores only order the candidates. Even the best may be another animal.")
    return tiles + _note(f"Chance that this animal is none of those known: {found.p_new:.0%}.")


def _evidence(evidence: Evidence, action: str, spot: Spot | None) -> str:
    left, right = evidence.spot(*spot) if spot else evidence.heatmaps()
    meaning = "most like the spot you chose" if spot else "where the two agree most"
    pictures = [_image(left, "This animal", f'data-do="{action}"'), _image(right, "The other animal")]
    return _row(pictures, "pair") + _note(f"Bright areas are {meaning}. Click a spot on the left animal to find it.")


def _naming(search: Search, published: bool) -> str:
    named = search.animal.recorded and search.animal.recorded.individual
    name = named or (search.candidate.individual if search.candidate else "")
    controls = [_text_box("name", "Name", name), _button("Save to my gallery", "name", chosen=True)]
    status = f"In your gallery as {named}." if named else "Keep the name, or type another."
    parts = ["<h3>Who is it?</h3>", _note(status), _row(controls)]
    if published:
        parts.append(_row([_text_box("visitor", "Your name (optional)", ""), _button("Offer to the host", "offer")]))
        parts.append(_note("An offer gives the host this photo, its date, mask and name to keep, but never its GPS."))
    return "".join(parts)


def _mask_and_pattern(chip: Chip, settings: Settings) -> list[str]:
    return [
        _figure(drawing.mask_picture(chip.rgb, chip.mask), "Mask", "what counts as the animal"),
        _figure(drawing.pattern_picture(chip, settings), "Pattern", settings.pattern_shown),
    ]


def _figure(picture: Rgb | Grey, title: str, meaning: str = "") -> str:
    return f"<figure>{_image(picture, title)}<figcaption><b>{title}</b> {meaning}</figcaption></figure>"


def _button(inside: str, action: str, at: int = 0, chosen: bool = False) -> str:
    return f'<button data-do="{action}" data-at="{at}" class="{"chosen" if chosen else ""}">{inside}</button>'


def _text_box(name: str, label: str, value: str) -> str:
    return f'<input type="text" name="{name}" aria-label="{label}" placeholder="{label}" value="{escape(value)}">'


def _row(parts: Iterable[str], kind: str = "controls") -> str:
    return f'<div class="{kind}">{"".join(parts)}</div>'


def _note(text: str) -> str:
    return f'<p class="note">{escape(text)}</p>'


def _image(picture: Rgb | Grey, alt: str, attributes: str = "") -> str:
    return _jpeg(to_jpeg(picture, QUALITY), alt, attributes)


def _jpeg(data: bytes, alt: str, attributes: str = "") -> str:
    return f'<img src="{_address(data, "jpeg")}" alt="{alt}" {attributes}>'


def _address(data: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
