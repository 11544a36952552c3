import re
from pathlib import Path

import pytest

from forecaster.analysis.declaration import declared
from forecaster.analysis.desk.ticket import Rule
from forecaster.analysis.plans import Grid, Plan
from forecaster.analysis.settings import Settings

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    "page", ["README.md", "docs/commands.md", "docs/desk.md", "docs/surface.md"]
)
def test_the_python_examples_run(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert examples
    for example in examples:
        exec(example, {})


def test_every_setting_is_in_the_manual():
    manual = (ROOT / "docs/commands.md").read_text("utf-8")
    about = {**declared(Settings), **declared(Plan), **declared(Grid), **declared(Rule)}
    options = [each.option or name.replace("_", "-") for name, each in about.items()]
    assert [option for option in options if f"`--{option}`" not in manual] == []
