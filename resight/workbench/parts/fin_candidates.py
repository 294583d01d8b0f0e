"""A fin's long list of candidates: side by side with their outlines, or as a tree."""

from functools import lru_cache

import streamlit as st

from reid_core.catalog.api import Catalog
from reid_core.catalog.fin_review import Tree, beside_candidate, cluster
from reid_core.catalog.identification import Candidate, FoundAnimal
from reid_core.media.encode import to_jpeg
from resight.workbench.parts.candidates import choose_button, describe_candidate
from resight.workbench.parts.messages import errors_shown
from resight.workbench.parts.tiles import tiles

OUTLINE_LEGEND = (
    "Outlines are :blue[**blue**] where they agree, :orange[**orange**] where they differ, and grey where one ends."
)
ROW_HEIGHT = 18


def show_outlines(catalog: Catalog, found: FoundAnimal, candidate: Candidate) -> None:
    with errors_shown():
        st.image(_pair_jpeg(catalog, found, candidate), width="stretch", alt="The two fins and their outlines")


def show_fin_candidates(catalog: Catalog, found: FoundAnimal, chosen: Candidate, key: str) -> None:
    title = f"Top {len(found.candidates)} side by side"
    pairs = st.expander(title, icon=":material/compare:", key="fin-pairs", on_change="rerun")
    if pairs.open:
        with pairs, st.spinner("Aligning the outlines…"):
            st.caption(
                f"Yours is on the left. Fins are mirrored where need be, so that all face one way. {OUTLINE_LEGEND} "
                "Pick one, then confirm it above."
            )
            with st.container(height=760, border=False):
                for tile, (rank, each) in tiles(list(enumerate(found.candidates, 1)), "fin-pairs"):
                    with tile:
                        show_outlines(catalog, found, each)
                        choose_button(each, rank, each is chosen, key, "fin")
                        describe_candidate(each)
    tree = st.expander("Cluster view", icon=":material/account_tree:", key="fin-tree", on_change="rerun")
    if tree.open:
        with tree, st.spinner("Clustering…"):
            st.caption("Fins that join nearer to the names are more alike. Each individual has its best photo here.")
            st.vega_lite_chart(_chart(cluster(found, found.candidates), found.candidates), width="stretch")


@lru_cache(64)
def _pair_jpeg(catalog: Catalog, found: FoundAnimal, candidate: Candidate) -> bytes:
    return to_jpeg(beside_candidate(catalog.store, found, candidate))


def _chart(tree: Tree, candidates: list[Candidate]) -> dict[str, object]:
    names = ["Your fin", *(f"{rank}. {each.individual}" for rank, each in enumerate(candidates, 1))]
    leaves = [{"x": 0, "y": at, "name": names[leaf], "own": leaf == 0} for at, leaf in enumerate(tree.leaves)]
    branches = [dict(zip(("x", "y", "x2", "y2"), each, strict=True)) for each in tree.branches]
    places = {
        "x": {"field": "x", "type": "quantitative", "title": "Distance", "scale": {"reverse": True}},
        "y": {
            "field": "y",
            "type": "quantitative",
            "axis": None,
            "scale": {"domain": [len(leaves), -1], "nice": False},
        },
    }
    colour = {"condition": {"test": "datum.own", "value": "#e66e00"}, "value": "#777"}
    return {
        "height": ROW_HEIGHT * len(leaves) + 80,
        "layer": [
            {
                "data": {"values": branches},
                "mark": {"type": "rule", "color": "#777"},
                "encoding": places | {"x2": {"field": "x2"}, "y2": {"field": "y2"}},
            },
            {
                "data": {"values": leaves},
                "mark": {"type": "text", "align": "left", "dx": 6, "fontSize": 13, "fontWeight": "bold", "limit": 240},
                "encoding": places | {"text": {"field": "name"}, "color": colour},
            },
        ],
    }
