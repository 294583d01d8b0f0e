"""The web application: Resight's own routes first, and the workbench under everything else."""

import socket
import sys
import threading
import webbrowser
from pathlib import Path

import streamlit as st
import uvicorn
from fastapi import APIRouter, FastAPI
from fastapi.responses import RedirectResponse
from starlette.middleware import Middleware
from starlette.middleware.sessions import SessionMiddleware
from streamlit.web.bootstrap import load_config_options

from annotations.label_studio.connection import BACKEND_PATH
from reid_core.errors import ResightError
from resight.demo.mount import DemoOnDemand
from resight.server.accounts import Accounts
from resight.server.api import api
from resight.server.backend import backend
from resight.server.guard import Guard
from resight.server.login import API_PATH, Login
from resight.workbench.scripts import APP_SCRIPT
from resight.workbench.startup import start_up
from resight.workbench.state import team
from resight.workbench.state.preferences import home

LOGIN_DAYS = 14


def build_application(port: int, encrypted: bool) -> FastAPI:
    workbench = st.App(APP_SCRIPT)
    # Streamlit's own check of the host's name is for loopback; the guard and the login stand before it.
    load_config_options({"server_port": port, "server_headless": True, "server_allowedHosts": ["*"]})
    guards = [Middleware(Guard, has_login=team.root is not None)]
    if team.root:
        accounts = Accounts(home())
        secret, cookie, seconds = accounts.cookie_secret(), f"resight-{port}", LOGIN_DAYS * 86400
        guards += [Middleware(SessionMiddleware, secret, cookie, seconds, https_only=encrypted)]
        guards += [Middleware(Login, accounts)]
    application = FastAPI(lifespan=workbench.lifespan(), openapi_url=None, middleware=guards)
    demo = DemoOnDemand()
    application.include_router(APIRouter(lifespan=demo.lifespan))
    application.add_route("/demo", lambda _: RedirectResponse("/demo/"))
    application.mount("/demo", demo)
    application.add_route(API_PATH, lambda _: RedirectResponse(f"{API_PATH}/docs"))
    application.mount(API_PATH, api)
    application.mount(BACKEND_PATH, backend)
    application.mount("/", workbench)  # last, because it answers every path
    return application


def run(listener: socket.socket, url: str, open_browser: bool, certificate: Path | None) -> None:
    application = build_application(listener.getsockname()[1], certificate is not None)
    config = uvicorn.Config(application, log_level="warning", timeout_graceful_shutdown=3, ssl_certfile=certificate)
    try:
        config.load()
    except OSError as error:
        raise ResightError(f"{certificate} is not a PEM file with a certificate and its key: {error}") from error
    start_up()
    print(f"Resight is at {url} (press Ctrl+C here to stop it)", file=sys.stderr, flush=True)
    if open_browser:  # the socket already listens, so an early request waits
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    uvicorn.Server(config).run([listener])
