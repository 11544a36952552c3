"""The manual's examples run, its links lead somewhere, and it names every option."""

import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

import forecaster
from forecaster.cli.main import main
from forecaster.data.dataset import open_dataset
from forecaster.data.recipe import Recipe, Source
from forecaster.project.document import Document
from forecaster.settings.forecast import Settings
from forecaster.ui.manual import anchor_of, chapters
from tests.project.fixture import fitted

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NOT_RUN = re.compile(r"fred:|self-test")  # one needs the internet, and the other has its own test


def examples(language):
    found = ((p, re.findall(f"```{language}\n(.*?)```", p.read_text("utf-8"), re.S)) for p in PAGES)
    return [pytest.param(each, id=page.stem) for page, blocks in found for each in blocks]


@pytest.fixture(scope="module")
def readers_files(tmp_path_factory, sample_file):
    """What the examples suppose that the reader has."""
    folder, rates = tmp_path_factory.mktemp("reader"), pd.read_csv(sample_file, index_col=0)[-700:]
    short, longer, two, ten = (rates.iloc[:, column] for column in (1, 2, 4, 8))
    for name, columns in {
        "rates": {"3 Mo": short},
        "2023": {"2 Yr": two[:300], "10 Yr": ten[:300]},
        "2024": {"2 Yr": two[300:], "10 Yr": ten[300:]},
        "policy": {"Policy rate": (4 * short).round() / 4},
        "bills": {"3 Mo": short, "6 Mo": longer},
        "usdep3m": {"rate": short, "longer": longer},
        "euribor": {"Euribor 3M": short, "Euribor 6M": longer, "FRA 3x6": 2 * longer - short},
    }.items():
        pd.DataFrame(columns).to_csv(folder / f"{name}.csv")
    pd.DataFrame({"3 Mo": short}).to_excel(folder / "rates.xlsx")
    dataset = open_dataset(Recipe((Source(str(folder / "euribor.csv")),)))
    document = fitted(Document(dataset, 0, Settings(replicates=10)))
    for name in ("work", "rates"):
        forecaster.save_project(document, folder / f"{name}.forecaster")
    watched = forecaster.watch(document, "Euribor 3M", "1M")
    forecaster.save_project(watched, folder / "desk.forecaster")
    shutil.copytree(ROOT / "resources/samples", folder / "resources/samples")
    return folder


@pytest.fixture
def _as_a_reader(readers_files, monkeypatch):
    monkeypatch.chdir(readers_files)
    monkeypatch.setattr("forecaster.evaluation.backtest.ORIGINS", 3)


@pytest.mark.usefixtures("_as_a_reader")
@pytest.mark.parametrize("example", examples("python"))
def test_the_python_examples_run(example):
    exec(example, {})


@pytest.mark.usefixtures("_as_a_reader")
@pytest.mark.parametrize("example", examples("sh"))
def test_the_commands_run(example):
    for line in example.splitlines():
        if line.startswith("forecaster ") and not NOT_RUN.search(line):
            done = CliRunner().invoke(main, shlex.split(line, comments=True)[1:])
            assert done.exit_code == 0, f"{line}\n{done.output}"


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.stem)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https:)(.+?)\)", page.read_text("utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.M)
            assert anchor in map(anchor_of, headings), link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_no_code_escapes_a_bar(page):
    """The manual's window would show the backslash."""
    code = re.findall("`([^`\n]+)`", page.read_text("utf-8"))
    assert [each for each in code if r"\|" in each] == []


def test_the_contents_list_every_page():
    assert {path.name for path in chapters().values()} == {p.name for p in PAGES} - {"README.md"}


def test_every_option_is_in_the_manual():
    manual = " ".join(page.read_text("utf-8") for page in PAGES)
    commands = [main.get_command(None, name) for name in main.list_commands(None)]
    options = {name for each in commands for p in each.params for name in p.opts}
    assert "--horizon" in options
    assert [each for each in options if each.startswith("--") and each not in manual] == []
