import re
from pathlib import Path

REFERENCE = Path(__file__).resolve().parents[2] / "docs/commands.md"


def test_the_python_example_runs(tmp_path, monkeypatch, capsys):
    (example,) = re.findall(r"```python\n(.*?)```", REFERENCE.read_text("utf-8"), re.DOTALL)
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    assert capsys.readouterr().out == "5 photos, 0 failures\nPractice Amber\n"
    assert (tmp_path / "animals.csv").read_bytes().count(b"\n") == 7
