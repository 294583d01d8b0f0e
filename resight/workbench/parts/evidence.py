"""The evidence viewer."""

import streamlit as st

from reid_core.matching.evidence import Evidence
from reid_core.media.encode import to_jpeg
from reid_core.methods import METHODS
from resight.widgets.pointing import pick_spot

VIEWS = {
    "Heatmap": (Evidence.heatmap, "Bright areas are where the two agree most. Grey areas add little."),
    "Side by side": (Evidence.side_by_side, "Check a few distinctive marks with your own eyes."),
    "Matched patches": (
        Evidence.lines,
        "Lines join patches that look alike. Different animals get lines too: check the marks.",
    ),
}
SPOT_VIEW = "Click a spot"


def show_evidence(evidence: Evidence, sides: str, key: str) -> None:
    """`sides` is Markdown that says who is left and who is right. `key` changes with the left animal."""
    view = st.segmented_control(
        "View",
        [*VIEWS, SPOT_VIEW],
        default="Heatmap",
        required=True,
        key="evidence-view",
        label_visibility="collapsed",
        persist_state="session",
    )
    if view in VIEWS:
        draw, explanation = VIEWS[view]
        st.image(to_jpeg(draw(evidence)), width="stretch", alt=view)
        if draw is Evidence.lines and not len(evidence.pairs):
            explanation = "No patches of these two match."
    else:
        explanation = _show_spot(evidence, key)
    shares = " · ".join(f"{METHODS[name].title} {share:.0%}" for name, share in evidence.shares.items())
    st.caption(f"{sides} {explanation}  \n**Share of the score:** {shares}")


def _show_spot(evidence: Evidence, key: str) -> str:
    left, right = st.columns([chip.view.width / chip.view.height for chip in (evidence.query, evidence.candidate)])
    with left:
        spot = pick_spot(to_jpeg(evidence.query.rgb), f"spot-{key}")
    right.image(to_jpeg(evidence.spot(*spot)[1] if spot else evidence.candidate.rgb), width="stretch")
    return "Bright areas are most like the spot you clicked." if spot else "Click a spot on the left animal."
