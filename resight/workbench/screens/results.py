"""Results: what the catalog says of its population, and the way out for its data."""

import streamlit as st

from resight.workbench import session
from resight.workbench.parts.catalog_figures import show_figures
from resight.workbench.parts.exporting import show_exporter
from resight.workbench.parts.messages import plain
from resight.workbench.shell import screen


@screen
def show() -> None:
    catalog = session.catalog()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title("Results")
        st.caption(f"**{plain(catalog.folder.name)}**", width="content")
    figures, exporter = st.tabs(["Summary", "Export"], key="results-section", on_change="rerun")
    for tab, show_section in ((figures, show_figures), (exporter, show_exporter)):
        if tab.open:
            with tab:
                show_section(catalog)
