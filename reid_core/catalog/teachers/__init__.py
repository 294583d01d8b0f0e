"""All that a catalog can train. A new model that is not a method needs its file and a line in this table."""

from reid_core.catalog.teachers.base import Teacher
from reid_core.catalog.teachers.fin_edge import FinEdge
from reid_core.catalog.teachers.finder import FinderTeacher
from reid_core.catalog.teachers.yolo import YoloTeacher
from reid_core.catalog.teachers.yolo_names import YoloNamesTeacher
from reid_core.methods import trained_methods
from reid_core.recipes import Trainable

TEACHERS: dict[str, type[Teacher]] = {
    each.name: each for each in (FinderTeacher, YoloTeacher, YoloNamesTeacher, FinEdge)
}


def trainables() -> dict[str, type[Trainable]]:
    return {**trained_methods(), **TEACHERS}
