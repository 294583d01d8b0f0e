"""Label Studio: connecting to it, how the sync stands, and its questions."""

import time

import streamlit as st

from annotations.label_studio import questions
from annotations.label_studio.connection import Connection
from annotations.label_studio.ledger import MANAGED
from reid_core.wording import counted
from resight.workbench import session
from resight.workbench.parts.label_studio_questions import show_questions
from resight.workbench.parts.messages import announce, errors_shown, plain
from resight.workbench.parts.waiting import show_progress, wait_for
from resight.workbench.shell import screen
from resight.workbench.state import team
from resight.workbench.state.tasks import Task


@screen
def show() -> None:
    connection = session.open_catalog().label_studio
    record, server = connection.catalog.record, connection.server
    st.title("Label Studio")
    st.caption(
        "Let others correct masks, names and sides. Their work comes back here by itself, and yours goes to them."
    )
    if server is None and team.root:  # the one that Resight starts answers its own computer only
        _offer_connecting(connection, "")
    elif server is None:
        here, elsewhere = st.columns(2, border=True)
        with here:
            st.subheader("On this computer")
            st.write("The first start downloads Label Studio, which takes a few minutes and 1 GB of disk.")
            _offer_start(connection)
        with elsewhere:
            st.subheader("On a team’s server")
            _offer_connecting(connection, "")
    else:
        with st.container(border=True):
            _follow(connection, questions.count(record))
            if server == MANAGED and not team.root:
                _show_login(connection)
        with st.expander("Connection", icon=":material/settings:"):
            if server != MANAGED:
                _offer_connecting(connection, server)
                _offer_backend(connection)
            st.caption("Disconnecting stops the sync. It deletes nothing, here or in Label Studio.")
            if st.button("Disconnect"):
                wait_for(Task("Disconnecting", lambda _: connection.disconnect()))
                st.rerun()
    show_questions(connection.catalog)


def _offer_start(connection: Connection) -> None:
    if st.button("Start Label Studio", type="primary", icon=":material/play_arrow:"):
        with errors_shown():
            wait_for(Task("Starting Label Studio", connection.connect_managed))
            st.rerun()


def _offer_connecting(connection: Connection, url: str) -> None:
    with st.form("label-studio-server", border=False):
        url = st.text_input("Address", url, placeholder="https://label.example.org")
        token = st.text_input("Token", type="password", help="In Label Studio, under Account & Settings.")
        st.caption("Smaller copies of the photos go to this server, without GPS. The token stays with Resight.")
        if st.form_submit_button("Connect"):
            with errors_shown():
                wait_for(Task("Connecting", lambda _: connection.connect(url, token)))
                announce("Connected to Label Studio.")
                st.rerun()


def _offer_backend(connection: Connection) -> None:
    with st.form("label-studio-backend", border=False):
        st.markdown(f"**Outlines by a click or a box** are {'on' if connection.offers_backend else 'off'}.")
        address = st.text_input("Resight’s address, as Label Studio reaches it", st.context.headers.get("origin", ""))
        if st.form_submit_button("Offer them again" if connection.offers_backend else "Turn them on"):
            with errors_shown():
                wait_for(Task("Telling Label Studio", lambda _: connection.offer_backend(address)))
                announce("Label Studio now asks Resight for outlines.")
                st.rerun()


def _show_login(connection: Connection) -> None:
    if not connection.installed:
        _offer_start(connection)
        return
    login = connection.login
    for column, label, value in zip(st.columns(2), ("Email", "Password"), (login.email, login.password), strict=True):
        column.caption(f"{label} to log in")
        column.code(value, language=None)


@st.fragment(run_every=2)
def _follow(connection: Connection, questions_shown: int) -> None:
    status = connection.status()
    if status.questions != questions_shown:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        if status.project_url:
            st.link_button("Open Label Studio", status.project_url, type="primary", icon=":material/open_in_new:")
        if status.waiting:
            st.write(f"Waiting to be sent: changes to **{counted(status.waiting, 'photo')}**.")
        else:
            st.write("Nothing is waiting to be sent.")
        if status.last_synced:
            st.caption(f"Last synced at {status.last_synced:%H:%M:%S}")
    if status.activity:
        show_progress(st.empty(), time.monotonic(), *status.activity)
    if status.problems:
        lines = [*map(plain, status.problems[:5]), "You can keep working. Resight tries again by itself."]
        st.warning("  \n".join(lines), icon=":material/sync_problem:")
