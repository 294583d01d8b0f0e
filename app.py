"""Opens the browser app: `python app.py` or `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from resight.server.guard import Guard

if st.runtime.exists():
    from resight.workbench.shell import show_workbench

    show_workbench()
elif __name__ == "__main__":
    from resight.server import serve

    serve(None)
else:  # `streamlit run` looks for this, and serves it
    app = st.App(__file__, middleware=[Middleware(Guard)])
