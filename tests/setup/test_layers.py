import ast
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
LAYERS = ("app", "pages", "resight", "annotations", "reid_core")  # from the top down
SCREEN_LIBRARIES = {"streamlit", "gradio"}


def imports_in(layer):
    for path in [*CHECKOUT.glob(f"{layer}.py"), *CHECKOUT.glob(f"{layer}/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield from ((path, f"{node.module}.{alias.name}") for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_down(layer):
    banned = {"app", "pages", *LAYERS[: LAYERS.index(layer)]}
    if layer in ("annotations", "reid_core"):
        banned |= SCREEN_LIBRARIES
    assert [(path, name) for path, name in imports_in(layer) if name.split(".")[0] in banned] == []


@pytest.mark.parametrize("layer", LAYERS)
def test_nothing_is_bound_to_the_name_annotations(layer):
    assert [path for path, name in imports_in(layer) if name in ("annotations", "__future__.annotations")] == []
