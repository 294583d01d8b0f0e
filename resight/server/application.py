"""The web application: Resight's own routes first, and the workbench under everything else."""

import socket
import sys
import threading
import webbrowser

import streamlit as st
import uvicorn
from fastapi import APIRouter, FastAPI
from fastapi.responses import RedirectResponse
from streamlit.web.bootstrap import load_config_options

from resight.demo.mount import DemoOnDemand
from resight.workbench.scripts import APP_SCRIPT
from resight.workbench.startup import start_up


def build_application(port: int) -> FastAPI:
    workbench = st.App(APP_SCRIPT)
    load_config_options({"server_port": port, "server_headless": True})
    application = FastAPI(lifespan=workbench.lifespan(), openapi_url=None)
    demo = DemoOnDemand()
    application.include_router(APIRouter(lifespan=demo.lifespan))
    application.add_route("/demo", lambda _: RedirectResponse("/demo/"))
    application.mount("/demo", demo)
    application.mount("/", workbench)  # last, because it answers every path
    return application


def run(listener: socket.socket, url: str, open_browser: bool) -> None:
    application = build_application(listener.getsockname()[1])
    start_up()
    print(f"Resight is at {url} (press Ctrl+C here to stop it)", file=sys.stderr, flush=True)
    if open_browser:  # the socket already listens, so an early request waits
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    uvicorn.Server(uvicorn.Config(application, log_level="warning", timeout_graceful_shutdown=3)).run([listener])
