"""The ML backend for a team's own Label Studio. It answers only to the key that it was offered with."""

import secrets
from functools import lru_cache
from pathlib import Path
from typing import Annotated

from fastapi import Depends, FastAPI, HTTPException, Request
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBasic, HTTPBasicCredentials
from starlette.concurrency import run_in_threadpool

from annotations.label_studio.credentials import backend_file
from annotations.label_studio.ml_backend import LARGEST_REQUEST, answer
from annotations.label_studio.predictor import Predictor
from annotations.secret_files import read_secrets
from reid_core.catalog.api import Catalog
from resight.server.bodies import is_within
from resight.workbench.state import library
from resight.workbench.state.preferences import home

backend = FastAPI(openapi_url=None)
_predictor = lru_cache(4)(Predictor)


def _unlocked(catalog_uid: str, login: Annotated[HTTPBasicCredentials, Depends(HTTPBasic())]) -> Predictor:
    offer = read_secrets(backend_file(home(), catalog_uid))
    if not offer or not secrets.compare_digest(login.password.encode(), offer["key"].encode()):
        raise HTTPException(401, "The key is wrong, or has been replaced.")
    if not Catalog.exists(offer["folder"]):
        raise HTTPException(404, "The catalog has moved. Offer the backend again.")
    return _predictor(library.opened(Path(offer["folder"])).catalog)


@backend.api_route("/{catalog_uid}/{route}", methods=["GET", "POST"])
async def respond(route: str, request: Request, predictor: Annotated[Predictor, Depends(_unlocked)]) -> JSONResponse:
    if not is_within(request, LARGEST_REQUEST):
        raise HTTPException(413)
    if route == "webhook":  # Label Studio adds one by itself, and counts each failure. The sync polls instead.
        return JSONResponse({})
    status, content = await run_in_threadpool(answer, predictor, route, await request.body())
    return JSONResponse(content, status)
