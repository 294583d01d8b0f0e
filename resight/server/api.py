"""The HTTP API. It answers as `resight identify --json` does, and changes no record."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

from fastapi import Depends, HTTPException, Query, Request, Response, UploadFile
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from reid_core.catalog.api import TOP, Catalog
from reid_core.errors import ResightError
from reid_core.media.photo import Photo, open_photo
from reid_core.methods import FUSION
from reid_core.parallel import WORKERS
from reid_core.sources import Entry
from resight.server.bodies import is_within
from resight.workbench.state import library

MOST_PHOTOS, MOST_MEGABYTES = 20, 200  # in a request

api = FastAPIOffline(
    title="Resight",
    version=version("resight"),
    description="Tells which known animal is in a photo. A team's server needs a key, from `resight users key NAME`.",
    redoc_url=None,
    swagger_ui_parameters={"validatorUrl": None},  # or the page would send its address to a service outside
    dependencies=[Depends(HTTPBearer(auto_error=False))],  # for the docs; the login has checked it
)
_searching = asyncio.Semaphore(WORKERS)


class Hint(BaseModel):
    individual: str
    score: float = Field(description="Orders one animal's candidates. It is not a probability.")


class Candidate(Hint):
    probability: float | None = Field(description="Null while the catalog is uncalibrated.")


class Animal(BaseModel):
    box: tuple[int, int, int, int] = Field(description="x, y, width and height, in pixels of the upright photo.")
    p_new: float | None = Field(description="The chance that the catalog does not know it. Null while uncalibrated.")
    candidates: list[Candidate] = Field(description="Best first, one for each individual.")
    hints: list[Hint] = Field([], description="Only from a catalog that has trained a YOLO with names.")


class Result(BaseModel):
    file: str
    error: str | None = Field(description="Why this file could not be used. The others are still answered.")
    animals: list[Animal] = Field(description="The most prominent first.")


class Problem(BaseModel):
    detail: str


@api.middleware("http")
async def refuse_large(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    if not is_within(request, MOST_MEGABYTES * 10**6):
        return JSONResponse({"detail": f"A request states its length, of at most {MOST_MEGABYTES} MB."}, 413)
    return await answer(request)


@api.exception_handler(ResightError)
def explain(_: Request, error: ResightError) -> Response:
    return JSONResponse({"detail": str(error)}, 400)


@api.get("/catalogs")
def catalogs() -> list[str]:
    """The names of the catalogs that can be searched."""
    return [folder.name for folder in library.known_folders()]


@api.post(
    "/identify",
    response_model=list[Result],
    response_model_exclude_unset=True,
    responses={status: {"model": Problem} for status in (400, 401, 404, 413)},
)
async def identify(
    photos: list[UploadFile],
    catalog: Annotated[str | None, Query(description="Needed if there are several, unless the host named one.")] = None,
    crops: Annotated[bool, Query(description="Each photo is one animal, already cut out.")] = False,
    encounter: Annotated[bool, Query(description="The photos show one animal: match them as one.")] = False,
    method: str = FUSION,
    top: Annotated[int, Query(ge=1, description="Candidates for each animal.")] = TOP,
) -> list[dict[str, object]]:
    """One result for each of up to 20 photos, in their order."""
    if len(photos) > MOST_PHOTOS:
        raise HTTPException(413, f"A request holds at most {MOST_PHOTOS} photos.")

    def search() -> list[dict[str, object]]:
        chosen: Catalog = library.opened(_folder_called(catalog)).catalog
        entries = [Entry(each.filename or "photo", partial(_opened, each)) for each in photos]
        results = list(chosen.identify_all(entries, crops, method, top))
        results = chosen.as_one_encounter(results, top) if encounter else results
        return [each.summary() for each in results]

    async with _searching:
        return await run_in_threadpool(search)


def _opened(upload: UploadFile) -> Photo:
    return open_photo(upload.file.read(), upload.filename or "photo")


def _folder_called(name: str | None) -> Path:
    """Never a guess: an answer from another population's catalog would look like any other."""
    if name is None and library.hosts_choice:
        return library.hosts_choice
    folders = [folder for folder in library.known_folders() if name in (None, folder.name)]
    if not folders:
        raise HTTPException(404, "There is no such catalog. /api/catalogs lists them.")
    if len(folders) > 1:
        problem = (
            f"Several catalogs are called {name}. Rename one." if name else "Say which catalog, with ?catalog=NAME."
        )
        raise HTTPException(400, problem)
    return folders[0]
