"""Opens the browser app: `python app.py` or `streamlit run app.py`."""

from streamlit import runtime

if runtime.exists():
    from resight.workbench.shell import show_workbench

    show_workbench()
elif __name__ == "__main__":
    from resight.server import serve

    serve(None)
