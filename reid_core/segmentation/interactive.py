"""Correcting a mask by clicks, boxes and strokes. Pixels that no step touches stay as they were."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import TYPE_CHECKING, TypeAlias

import cv2
import numpy as np
from cachetools import LRUCache, cachedmethod

from reid_core.arrays import Floats
from reid_core.geometry import Box, Origin, Region, fitted, scaled
from reid_core.segmentation.chip import CHIP_SIDE, Frame
from reid_core.segmentation.cleanup import clean_mask
from reid_core.segmentation.finder import CONTEXT, MOST_ZOOM
from reid_core.segmentation.layers import Layer, Piece, Stroke, extent, flatten

if TYPE_CHECKING:
    from reid_core.segmentation.segmenter import EncodedView

WORKING_SIDE = 512
OUTLINE_SIDE = 1400
SMALLEST_BOX = 8
WIDER = 0.5  # around the animal's view, for parts that its mask left out
ELBOW_ROOM = 0.1  # of a view, around a click that adds, so that the view's border does not cut the part off
KEPT_VIEWS, KEPT_STATES = 8, 256


@dataclass(frozen=True)
class Spot:
    """A click. `close_up` is the part of the photo that the user had zoomed in on."""

    x: float
    y: float
    adds: bool = True
    close_up: Box | None = None

    @property
    def box(self) -> Box:
        return Box(int(self.x), int(self.y), 1, 1)


Step: TypeAlias = Spot | Box | Stroke


@dataclass(frozen=True)
class _State:
    view: Box  # where clicks are worked out, if they fall inside it
    ground: tuple[Layer, ...] = ()
    strokes: tuple[Stroke, ...] = ()  # they stay on top of later clicks
    spots: tuple[Spot, ...] = ()

    @property
    def layers(self) -> tuple[Layer, ...]:
        return *self.ground, *self.strokes


class MaskDraft:
    """Gives the mask after any list of steps, so that undo and redo are only a shorter and a longer list."""

    def __init__(self, frame: Frame, region: Region | None, others: Sequence[Region] = ()) -> None:
        """A click adds no pixels of the photo's `others`, except from one that it lands on."""
        self.frame, self.region = frame, region
        self._others = [Piece.of(each.mask, each.box) for each in others]
        self.view = self._around(region.box) if region else frame.box
        self._wider = self.view.grown(WIDER) & frame.box
        self._first = _State(self.view, (Piece.of(region.mask, region.box),) if region else ())
        self._states: LRUCache[tuple[_State, Step], _State] = LRUCache(KEPT_STATES)
        self._views: LRUCache[object, EncodedView] = LRUCache(KEPT_VIEWS)
        self._lock, self._encoding = threading.Lock(), threading.Condition()

    def prepare(self, close_up: Box | None = None) -> None:
        """Does the slow part of a click beforehand."""
        for view in (close_up,) if close_up else (self.view, self._wider, self.frame.box):
            self._encoded(view)

    def outlines(self, steps: Sequence[Step]) -> list[Floats]:
        layers = self._after(steps).layers
        return _outlines(layers, extent(layers) & self.frame.box)

    def others_outlines(self) -> list[Floats]:
        return [line for each in self._others for line in _outlines([each], each.box)]

    def result(self, steps: Sequence[Step]) -> Region | None:
        """At full resolution; None if nothing is left."""
        layers = self._after(steps).layers
        view = extent(layers) & self.frame.box
        return Region.from_mask(flatten(layers, view, view.size), view, Origin.PERSON) if view.area else None

    def _after(self, steps: Sequence[Step]) -> _State:
        state = self._first
        with self._lock:
            for step in steps:
                if (state, step) not in self._states:
                    self._states[state, step] = self._take(state, step)
                state = self._states[state, step]
        return state

    def _take(self, state: _State, step: Step) -> _State:
        if isinstance(step, Stroke):
            return replace(state, strokes=(*state.strokes, step))
        if isinstance(step, Box):
            return self._boxed(state, step & self.frame.box)
        return self._clicked(state, step) if (step.box & self.frame.box).area else state

    def _boxed(self, state: _State, box: Box) -> _State:
        """A box says where the whole animal is, so only brushwork outlasts it."""
        if min(box.size) < SMALLEST_BOX:
            return state
        view = self._around(box)
        if state.view & box == box and max(state.view.size) <= MOST_ZOOM * max(view.size):
            view = state.view
        mask = clean_mask(self._encoded(view).segment(box).mask(fitted(view.size, CHIP_SIDE)))
        return _State(view, (Piece.of(mask, view),), state.strokes)

    def _clicked(self, state: _State, spot: Spot) -> _State:
        from reid_core.segmentation.clicked_part import clicked_part
        from reid_core.segmentation.segmenter import Click

        # A click right on brushwork overrules it.
        overruled = [each for each in state.strokes if each.adds != spot.adds and _lands_on(each, spot)]
        view = self._view_for(spot, state)
        size = scaled(view.size, WORKING_SIDE / max(view.size))
        spots = (*state.spots, spot)
        clicks = [Click(each.x, each.y, each.adds) for each in spots if (each.box & view).area]
        taken = flatten([each for each in self._others if not _lands_on(each, spot)], view, size)
        change = clicked_part(self._encoded(view), flatten(state.layers, view, size), clicks, taken)
        return _State(
            state.view,
            (*state.ground, *overruled, Piece.of(change, view, spot.adds)),
            tuple(each for each in state.strokes if each not in overruled),
            spots,
        )

    def _view_for(self, spot: Spot, state: _State) -> Box:
        if spot.close_up and (spot.close_up & spot.box).area:
            return spot.close_up
        for view in (state.view, self._wider):
            needed = spot.box.grown(ELBOW_ROOM * max(view.size) if spot.adds else 0) & self.frame.box
            if view & needed == needed:
                return view
        return self.frame.box

    def _around(self, box: Box) -> Box:
        return box.grown(CONTEXT) & self.frame.box

    @cachedmethod(attrgetter("_views"), condition=attrgetter("_encoding"))  # a click waits only for its own view
    def _encoded(self, view: Box) -> "EncodedView":
        from reid_core.segmentation.segmenter import SIDE, EncodedView

        return EncodedView(self.frame.picture(view, SIDE), view)


def _lands_on(layer: Layer, spot: Spot) -> bool:
    return bool(layer.cover(spot.box, (1, 1)).any())


def _outlines(layers: Sequence[Layer], view: Box) -> list[Floats]:
    """Closed lines in the photo's coordinates, those of holes among them."""
    if not view.area:
        return []
    size = scaled(view.size, min(4, OUTLINE_SIDE / max(view.size)))
    lines, _ = cv2.findContours(flatten(layers, view, size).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return [(cv2.approxPolyDP(line, 0.7, True)[:, 0] + 0.5) * np.divide(view.size, size) + view[:2] for line in lines]
