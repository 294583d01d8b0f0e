"""Catalog: import, browse and look after one population."""

from functools import partial

import streamlit as st

from annotations.formats.csv_sheet import export_csv
from reid_core.catalog import queries
from reid_core.catalog.api import Catalog
from reid_core.wording import counted
from resight.workbench import session
from resight.workbench.parts.backups import show_backup
from resight.workbench.parts.changes import show_change
from resight.workbench.parts.finding_settings import pick_finding_settings
from resight.workbench.parts.import_status import show_ended_imports
from resight.workbench.parts.importer import show_importer
from resight.workbench.parts.individuals import show_individuals
from resight.workbench.parts.messages import plain
from resight.workbench.parts.naming_oneself import ask_author
from resight.workbench.parts.profile_picker import pick_catalog_profile
from resight.workbench.parts.sample_zebras import show_sample_credit
from resight.workbench.parts.segmenter_picker import pick_segmenter
from resight.workbench.parts.switcher import show_switcher
from resight.workbench.parts.to_check import count_to_check, show_to_check
from resight.workbench.parts.welcome import show_welcome
from resight.workbench.shell import screen

SECTIONS = ["Individuals", "Import", "To check", "Settings"]
FIRST_ANIMAL = "id = (SELECT id FROM live_animals LIMIT 1)"


@screen
def show() -> None:
    catalog = session.catalog()
    counts = catalog.counts()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(plain(catalog.folder.name))
        st.download_button(
            "Export table",
            partial(export_csv, catalog),
            f"{catalog.folder.name}.csv",
            "text/csv",
            help="A CSV file with one row for each animal, without GPS.",
            icon=":material/download:",
            on_click="ignore",
            disabled=not counts.animals,
        )
        show_switcher()
    if show_change():
        return
    show_ended_imports()
    with st.container():
        if counts.photos:
            to_check = count_to_check(catalog)
            badge = f" :orange-badge[{to_check:,} to check]" if to_check else ""
            st.markdown(f"{counted(counts.individuals, 'individual')} · {counted(counts.photos, 'photo')}{badge}")
        else:
            show_welcome(link_to_import=False)
        show_sample_credit(catalog)
    first = "Individuals" if counts.individuals else "To check" if counts.photos else "Import"
    individuals, importer, checks, settings = st.tabs(
        SECTIONS, default=first, key=session.fresh_key("section"), on_change="rerun"
    )
    for tab, show_section in (
        (individuals, partial(show_individuals, catalog)),
        (importer, show_importer),
        (checks, partial(show_to_check, catalog)),
        (settings, partial(_show_settings, catalog)),
    ):
        if tab.open:
            with tab:
                show_section()


def _show_settings(catalog: Catalog) -> None:
    ask_author("Your name, for the history of decisions", "author", width=360)
    pick_catalog_profile(lambda: next(map(catalog.store.chip, queries.animals(catalog.record, FIRST_ANIMAL)), None))
    pick_segmenter()
    pick_finding_settings()
    st.caption("Everything in this catalog is in one folder.")
    st.code(str(catalog.folder), language=None)
    show_backup()
