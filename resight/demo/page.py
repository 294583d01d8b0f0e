"""The demo's page: its controls, and which action each one calls."""

from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any

import gradio as gr

from reid_core.media.formats import FORMAT_NAMES
from resight.demo import markup
from resight.demo.actions import Actions
from resight.demo.examples import Examples
from resight.demo.limits import Limits

_HERE = Path(__file__).parent
CROPPED = "Already cropped: the photo is just one animal"


def page_style() -> dict[str, Any]:
    """With the device's own fonts, so that the page asks no other server for anything."""
    theme = gr.themes.Base(primary_hue="emerald", neutral_hue="stone", font=["system-ui"], font_mono=["monospace"])
    return {"theme": theme.set(button_primary_background_fill="#1d6f5c"), "css_paths": _HERE / "page.css"}


def build_page(actions: Actions, examples: Examples, limits: Limits) -> gr.Blocks:
    with gr.Blocks(title="Resight demo", analytics_enabled=False) as page:
        status = gr.HTML(elem_id="status")  # Gradio shows the place in the queue over it
        gr.HTML(
            "<h1>Resight</h1><p>Which known animal is in your photo, and why? Nobody else sees your photos, "
            "and they are deleted when you leave.</p>"
        )

        def on(event: Any, action: Callable[..., Any], inputs: list[Any], outputs: list[Any], **options: Any) -> None:
            """Heavy work waits in one queue, and the rest in another. Only an action with a name is in the API."""
            lane = "light" if options.pop("light", False) else "heavy"
            visibility = "public" if "api_name" in options else "private"
            options |= {"concurrency_id": lane, "concurrency_limit": 1, "api_visibility": visibility}
            done = event(action, inputs, outputs, preprocess=False, show_progress_on=status, **options)
            if uploads := [each for each in inputs if isinstance(each, gr.File)]:
                for outcome in (done.success, done.failure):  # the drop zone is emptied for the next photo
                    outcome(None, None, uploads, js="() => null", api_visibility="private")

        with gr.Tab("Identify"):
            with gr.Row():
                photo = _drop_zone("Drop or choose a photo", "photo")
                with gr.Column():
                    camera = gr.UploadButton("Take a photo", file_types=["image"], variant="primary", elem_id="camera")
                    crops = gr.Checkbox(label=CROPPED, container=False)
                    example = _panel("examples", markup.example_buttons(examples))
            result, summary = _panel("result"), gr.JSON(visible=False)
        with gr.Tab("Compare"):
            with gr.Row():
                first, second = _drop_zone("First photo", "first"), _drop_zone("Second photo", "second")
            pair_crops = gr.Checkbox(label=CROPPED, container=False)
            example_pair = gr.Button("Compare an example pair")
            comparison = _panel("comparison")
        with gr.Tab("My gallery") as gallery_tab:
            with gr.Row():
                with gr.Column():
                    name = gr.Textbox(label="First, the individual’s name", max_lines=1)
                    known_crops = gr.Checkbox(label=CROPPED, container=False)
                known = _drop_zone("Then its photos", "known", file_count="multiple")
            gallery = _panel("gallery")
            locations = gr.Checkbox(label="Keep the original files, with any GPS in them", container=False)
            download = gr.Button("Download as a catalog", variant="primary")
            link, address = _panel("link"), gr.Textbox(visible=False)
        leave = gr.Button("Delete my photos now", size="sm", elem_id="leave")
        gr.HTML(
            f'<p class="note">{FORMAT_NAMES}, up to {limits.upload_mb} MB and {limits.megapixels} megapixels. '
            f"{escape(examples.credit)}</p>"
        )
        leaving = _panel("leaving")

        on(photo.upload, actions.identify, [photo, crops], [result, summary], api_name="identify")
        on(camera.upload, actions.identify, [camera, crops], [result, summary])
        on(example.submit, actions.identify_example, [], [result, summary])
        on(result.select, actions.look, [], [result], light=True)
        on(result.submit, actions.correct, [], [result])
        on(first.upload, actions.compare_first, [first, pair_crops], [comparison], api_name="compare_first")
        on(second.upload, actions.compare_second, [second, pair_crops], [comparison], api_name="compare_second")
        on(example_pair.click, actions.compare_example, [], [comparison])
        on(comparison.select, actions.compare_spot, [], [comparison], light=True)
        on(gallery_tab.select, actions.show_gallery, [], [gallery], light=True, api_name="gallery")
        on(known.upload, actions.add, [known, name, known_crops], [gallery], api_name="add")
        on(gallery.submit, actions.remove, [], [gallery, result])
        on(download.click, actions.download, [locations], [link, address], api_name="download")
        on(leave.click, actions.leave, [], [result, comparison, gallery, link], light=True, api_name="leave")
        page.load(actions.arrive, None, leaving, show_progress="hidden", api_visibility="private")
        page.unload(lambda: None)  # makes each tab keep a connection open, which the gate watches
    return page.queue(max_size=limits.queue, api_open=False)


def _drop_zone(label: str, name: str, **options: Any) -> gr.File:
    """Not gr.Image, which decodes and re-encodes a photo, and cannot read HEIC."""
    return gr.File(label=label, elem_id=name, elem_classes="drop", **options)


def _panel(name: str, value: str = "") -> gr.HTML:
    return gr.HTML(value, elem_id=name, elem_classes="resight", js_on_load=(_HERE / "page.js").read_text("utf-8"))
