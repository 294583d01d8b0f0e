"""What a process does once before it shows a screen."""

from functools import cache

from streamlit import net_util
from streamlit.runtime.pages_manager import PagesManager

from resight.workbench.state.tasks import Task
from resight.workbench.state.warm_up import warm_up


@cache
def start_up() -> None:
    # To vet a foreign origin, Streamlit would ask an outside service for this computer's address.
    net_util.get_external_ip = net_util.get_internal_ip = cache(lambda: None)
    # Otherwise a first visit to /catalog runs that script alone, without app.py.
    PagesManager.uses_pages_directory = False
    Task("Loading the models", warm_up, daemon=False)  # Python aborts if it ends with a thread inside torch
