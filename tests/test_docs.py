import re
from pathlib import Path

import pytest

from forecaster.analysis.settings import DECLARED

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("page", ["README.md", "docs/commands.md"])
def test_the_python_examples_run(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert examples
    for example in examples:
        exec(example, {})


def test_every_setting_is_in_the_manual():
    manual = (ROOT / "docs/commands.md").read_text("utf-8")
    assert [name for name in DECLARED if f"`--{name.replace('_', '-')}`" not in manual] == []
