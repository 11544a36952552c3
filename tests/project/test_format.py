import io
import json
import subprocess
import sys
from dataclasses import fields, is_dataclass, replace
from functools import partial, reduce
from operator import getitem
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from forecaster.cli.main import main
from forecaster.data.dataset import open_dataset
from forecaster.data.reading.reader import Reading
from forecaster.data.recipe import Recipe, Sampling, Source
from forecaster.errors import ForecasterError
from forecaster.models.distributions import Density
from forecaster.models.ensemble.forecast import Forecast
from forecaster.models.ensemble.run import optima
from forecaster.nn.fitting import Problem
from forecaster.project import corrections, runs
from forecaster.project import saved_sources as readings
from forecaster.project.document import Document
from forecaster.project.opening import with_dataset
from forecaster.project.storage import package
from forecaster.project.storage.contents import ArrayPools
from forecaster.project.storage.file import open_project, save_project
from forecaster.project.undo import UndoStack
from tests.data.refreshing import refresh
from tests.project.fixture import FOLDER, NAME, figures_of, fitted, rates_text


def assert_equal(one, other, pairs=None):
    """Compare the objects themselves, by value and by sharing."""
    pairs = {} if pairs is None else pairs
    if isinstance(one, np.ndarray):
        np.testing.assert_array_equal(one, other, strict=True)
    elif isinstance(one, Density | Problem):
        assert_equal(*({k: v for k, v in vars(x).items() if k != "peaks"} for x in (one, other)))
    elif isinstance(one, Reading):  # its cells are read again, and not stored
        assert_equal((one.table, one.guessed), (other.table, other.guessed), pairs)
    elif is_dataclass(one):
        if type(one).__eq__ is object.__eq__ and id(one) in pairs:
            assert pairs[id(one)][1] is other
            return
        pairs[id(one)] = one, other
        for each in fields(one):
            assert_equal(getattr(one, each.name), getattr(other, each.name), pairs)
    elif isinstance(one, dict):
        assert_equal(tuple(one.items()), tuple(other.items()), pairs)
    elif isinstance(one, tuple):
        assert type(one) is type(other)
        for pair in zip(one, other, strict=True):
            assert_equal(*pair, pairs)
    else:
        assert one == other or (one != one and other != other)


def reopened(document, path):
    save_project(document, path, overwrite=True)
    return open_project(path).document


def test_every_field_comes_back(full, path):
    found = reopened(full, path)
    assert_equal(full, found)
    assert found.is_current
    assert found.current_backtest
    assert optima(found.forecast.run, [0]) == optima(full.forecast.run, [0])


def with_recipe(document, recipe):
    return with_dataset(document, document.dataset.with_recipe(recipe))


def correct(position, value, document):
    recipe = corrections.with_values(document.dataset.recipe, document.series, {position: value})
    return with_recipe(document, recipe)


def sample(start, document):
    return with_recipe(document, replace(document.dataset.recipe, sampling=Sampling(start=start)))


def choose(pair, document):
    return replace(document, settings=document.settings.changed(*pair))


def select(cut, kept, document):
    forecast = document.forecast.cut(cut)
    selection = forecast.selection.keeping(np.array(kept)) if kept else forecast.selection
    return replace(document, forecast=Forecast(forecast.run, selection))


def edit(change, *strategies):
    return st.builds(partial, st.just(change), *strategies)


CHOICES = {
    "horizon": ["1W", 2, "2021-08-20"],
    "as_of": ["2021-07-01", None],
    "preset": ["paper", "recommended"],
    "weight_decay": [0, 0.01, "auto"],
    "network": ["3-2-2-1"],
    "inputs": ["Long@0,2"],
    "stuck": ["replace"],
    "activation": ["logistic"],
}
EDITS = st.one_of(
    edit(choose, st.sampled_from([(k, v) for k, values in CHOICES.items() for v in values])),
    edit(correct, st.integers(0, 100), st.none() | st.floats(1, 5)),
    edit(sample, st.sampled_from([None, "2021-02-01"])),
    edit(select, st.integers(1, 12), st.none() | st.lists(st.booleans(), min_size=12, max_size=12)),
    edit(lambda name, document: runs.with_run(document, name), st.text(max_size=5)),
    edit(lambda text, d: d.edited(notes=text, reason=text), st.text(st.characters())),
    edit(lambda value, d: replace(d, threshold=value), st.none() | st.floats()),
    edit(lambda column, d: replace(d, column=column), st.integers(0, 1)),
    st.sampled_from([fitted, "undo", "redo", "reopen"]),
)


@settings(max_examples=30, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(edits=st.lists(EDITS, min_size=3, max_size=10), refits=st.booleans())
def test_any_edits_saved_and_reopened_give_an_equal_project(small, path, edits, refits):
    history = UndoStack(small)
    for change in [*edits, *[fitted] * refits]:
        try:
            if change == "reopen":
                history.edit(reopened(history.document, path))
            elif isinstance(change, str):
                getattr(history, change)()
            else:
                history.edit(change(history.document))
        except ForecasterError:
            continue
    document = history.document
    found = reopened(document, path)
    assert_equal(document, found)
    assert found.is_current == document.is_current
    if document.forecast.has_density:
        assert_equal(document.forecast.outcome, found.forecast.outcome)
        assert_equal(document.forecast.model, found.forecast.model)


@pytest.mark.parametrize("number", range(1, package.FORMAT + 1))
def test_a_project_of_each_format_opens_with_its_figures(number):
    document = open_project(FOLDER / f"format-{number}.forecaster").document
    expected = json.loads((FOLDER / f"format-{number}.figures.json").read_text())
    for name, figures in figures_of(document).items():
        assert figures == pytest.approx(expected[name], rel=1e-9)
    assert (document.series.name, document.notes) == (NAME, "Two\nlines, 金利.")


def test_an_older_format_passes_through_its_migrations(small, path, monkeypatch):
    def doubled(old):
        series = old.body["shared"]["series"][0]
        series["values"] = old.arrays.add(
            "float64", 2 * old.arrays.get("float64", series["values"])
        )
        return replace(old, arrays=ArrayPools(old.arrays.joined()))

    save_project(small, path)
    monkeypatch.setitem(package.MIGRATIONS, package.FORMAT, doubled)
    monkeypatch.setattr(package, "FORMAT", package.FORMAT + 1)
    assert np.array_equal(open_project(path).document.series.values, 2 * small.series.values)


def test_opening_runs_no_compiled_code():
    script = f"""
from forecaster.nn import evaluation, optimiser
from forecaster.project.storage.contents import ArrayPools
from forecaster.project.storage.file import open_project
for path in {[str(each) for each in FOLDER.glob("*.forecaster")]}:
    if forecast := open_project(path).document.forecast:
        forecast.outcome.kept.median, forecast.model.kept.modes, forecast.clusters
        forecast.run.influences
assert not evaluation._evaluate.signatures and not optimiser.minimise.signatures
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def rewritten(path, member, change):
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    if member.endswith(".json"):
        change(content := json.loads(members[member]))
        members[member] = json.dumps(content)
    else:
        members[member] = change
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def refusal(path):
    before = path.read_bytes()
    with pytest.raises(ForecasterError, match=f"{path.name} cannot be opened") as caught:
        open_project(path)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])
    return str(caught.value)


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("shared runs 0 members weights shape", [12, 3]),
        ("shared runs 0 tree linkage start", 0),
        ("shared runs 0 members outputs shape", [3]),
        ("shared runs 0 structure", "other"),
        ("shared fits 0 bootstrap best shape", [2]),
        ("shared fits 0 training design today shape", [1]),
        ("shared fits 0 training design inputs start", 10**9),
        ("shared fits 0 training network hidden", [10**9]),
        ("shared fits 0 training blocks rows", 5000),
        ("shared selections 0 cut", 99),
        ("shared backtests 0 results 0 means", {}),
        ("watchlist 0 networks weights shape", [12, 3]),
        ("archive 0 entries mean shape", [2]),
        ("archive 0 entries", {}),
        ("data spreads", []),
        ("forecast", -1),
        ("column", 7),
        ("column", "0"),
        ("notes", {"class": "Path"}),
        ("settings replicates", -1),
    ],
)
def test_parts_that_do_not_fit_are_refused(full, path, place, value):
    def spoil(body):
        *way, last = (int(key) if key.isdecimal() else key for key in place.split())
        reduce(getitem, way, body)[last] = value

    save_project(full, path)
    rewritten(path, "document.json", spoil)
    assert "damaged" in refusal(path)


def test_a_cut_or_garbled_file_is_refused_or_whole(small, path):
    save_project(small, path)
    whole, rng = path.read_bytes(), np.random.default_rng(0)
    for length in (0, 10, len(whole) // 2, len(whole) - 1):
        path.write_bytes(whole[:length])
        assert "damaged" in refusal(path)
    for at in [*rng.integers(len(whole), size=40), *range(len(whole) - 400, len(whole), 5)]:
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :])
        try:
            assert_equal(small.forecast, open_project(path).document.forecast)
        except ForecasterError:
            refusal(path)


def test_newer_pickled_and_huge_files_are_refused(small, path, monkeypatch):
    save_project(small, path)
    np.save(pickled := io.BytesIO(), np.array([{}]))
    rewritten(path, "arrays/float64.npy", pickled.getvalue())
    assert "damaged" in refusal(path)
    rewritten(path, "format.json", lambda header: header.update(format=99, version="9.0"))
    assert "newer Forecaster, version 9.0" in refusal(path)
    monkeypatch.setattr(package, "MOST_BYTES", 1_000_000)
    rewritten(path, "sources/0", bytes(2_000_000))
    assert "over the limit" in refusal(path)


def test_sources_are_not_needed_and_are_found_after_a_move(tmp_path, monkeypatch):
    (tmp_path / "old/data").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "old")
    (tmp_path / "old/data/rates.csv").write_text(rates_text(150), "utf-8")
    save_project(Document(open_dataset(Recipe((Source("data/rates.csv"),)))), "work.forecaster")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old").rename("new")
    (tmp_path / "new/data/rates.csv").write_text(rates_text(160), "utf-8")
    dataset = open_project("new/work.forecaster").document.dataset
    assert len(refresh(dataset).changes[0].added) == 10
    (tmp_path / "new/data/rates.csv").unlink()
    document = correct(3, None, open_project("new/work.forecaster").document)
    assert len(document.series.values) == 149


def test_a_version_that_cannot_read_the_source_keeps_its_values(small, path, monkeypatch):
    def refuse(*given):
        raise ForecasterError("No longer read.")

    monkeypatch.setattr(readings, "read", refuse)
    document = correct(3, 9.0, reopened(small, path))
    assert np.array_equal(np.delete(document.series.values, 3), np.delete(small.series.values, 3))
    assert "otherwise" in document.dataset.readings[0].grid.text[0, 0]


@pytest.mark.parametrize(
    "link", ["me:SECRET@localhost/r.csv", "localhost/r.csv?id=A&api_key=SECRET"]
)
def test_a_key_in_a_link_stays_on_this_computer(small, path, link, monkeypatch, tmp_path):
    recipe = Recipe((Source(f"https://{link}"),))
    document = replace(small, dataset=replace(small.dataset, recipe=recipe))
    assert reopened(document, path).dataset.recipe == recipe
    with ZipFile(path) as archive:
        assert not any(b"SECRET" in archive.read(name) for name in archive.namelist())
    monkeypatch.setenv("FORECASTER_STATE", str(tmp_path / "colleague"))
    elsewhere = open_project(path).document
    assert elsewhere.title == document.title
    assert elsewhere.dataset.recipe.sources[0].location.startswith("withheld://")


def test_commands_read_the_data_of_a_project(full, path):
    save_project(full, path)
    done = CliRunner().invoke(main, ["inspect", str(path), "--json"])
    assert [each["count"] for each in json.loads(done.stdout)["series"]] == [160, 159, 159]
    done = CliRunner().invoke(main, ["inspect", str(path), "--sheet", "2"])
    assert (done.exit_code, "--sheet" in done.stderr) == (2, True)
