"""What to do with an empty catalog."""

import streamlit as st

from resight.workbench import session
from resight.workbench.parts.sample_zebras import open_sample
from resight.workbench.state.practice import practice_folder, stock_practice_catalog


def show_welcome(link_to_import: bool) -> None:
    own, practice = (column.container(border=True, height="stretch") for column in st.columns(2))
    own.markdown(
        "**This catalog is empty**  \nStart by importing the animals you know: a folder with one subfolder of "
        "photos for each individual. Then drop a new photo on Identify."
    )
    if link_to_import and own.button("Import known animals", type="primary", icon=":material/upload:"):
        session.go_to("catalog")
    practice.markdown(
        "**No photos at hand?**  \nPractise on six imaginary zebras, drawn by Resight, or download real ones. "
        "They get a catalog of their own, so yours stays clean."
    )
    buttons = practice.container(horizontal=True)
    if buttons.button("Try the practice herd", icon=":material/draw:"):
        stock_practice_catalog(session.author())
        session.switch_catalog(practice_folder())
        session.go_to("identify")
    if buttons.button("Download real zebras", icon=":material/download:"):
        open_sample()
