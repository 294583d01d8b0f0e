"""Where Streamlit's scripts are: in this package once installed, or else at the root of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
APP_SCRIPT = (_PACKAGE if (_PACKAGE / "app.py").is_file() else _PACKAGE.parents[1]) / "app.py"


def page_script(name: str) -> Path:
    return APP_SCRIPT.parent / "pages" / f"{name}.py"
