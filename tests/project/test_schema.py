"""The schema against the classes in memory, and what may change without changing the format."""

import json
from dataclasses import MISSING, dataclass, fields, is_dataclass, replace
from typing import Any, Literal, get_args, get_origin, get_type_hints
from zipfile import ZipFile

import numpy as np
import pytest

from forecaster.data.reading.reader import Reading
from forecaster.data.recipe import Sampling
from forecaster.desk.archive import Ledger
from forecaster.nn.network import Network
from forecaster.params.parameters import Parameters, parameter
from forecaster.params.validators import Integer
from forecaster.project.document import Document
from forecaster.project.saved_sources import AsRead
from forecaster.project.storage import codec
from forecaster.project.storage.codec import Field, Options, Record, decode, encode
from forecaster.project.storage.file import open_project, save_project
from forecaster.project.storage.package import FORMAT
from forecaster.project.storage.schema import PROJECT
from tests.project.fixture import FOLDER, figures_of
from tests.project.test_format import assert_equal, rewritten

REBUILT = {
    Ledger: {"days", "figures", "quantiles"},  # from its columns
}
# What the fixture leaves at its default, as it is fitted to the first of some daily series.
AT_DEFAULT = {
    Document: {"column"},
    Sampling: {"frequency", "aggregate"},
    Network: {"classes", "form"},
}


def records_in(of):
    """Yield every record and every set of options within a type of the schema."""
    if isinstance(of, Record | Options):
        yield of
    if isinstance(of, Record):
        inner = [field.type for field in of.fields.values()]
    else:
        inner = [of.type] if isinstance(of, codec.Shared | codec.Converted) else get_args(of)
    for each in inner:
        yield from records_in(each)


def class_of(record):
    return (
        record.build if isinstance(record.build, type) else get_type_hints(record.build)["return"]
    )


def defaults_of(holder):
    if is_dataclass(holder):
        return {
            f.name: f.default if f.default_factory is MISSING else f.default_factory()
            for f in fields(holder)
        }
    return dict.fromkeys(holder._fields, MISSING) | holder._field_defaults


def stored_attributes():
    """Yield each class, a name that is stored of it, and its stored type unless it is a part."""
    for record in records_in(PROJECT):
        if isinstance(record, Record) and record.build is not dict:
            for field in record.fields.values():
                holder, (*parts, name) = class_of(record), field.attribute.split(".")
                for part in parts:
                    yield holder, part, None
                    holder = get_type_hints(holder)[part]
                yield holder, name, field.type


def holds(of, hint):
    """Return whether a stored type takes just what an annotation allows."""
    of = of.type if isinstance(of, codec.Shared) else of
    if isinstance(of, Record | Options):
        return class_of(of) is (AsRead if hint is Reading else hint)
    if isinstance(of, codec.Array):
        return get_origin(hint) is not get_origin(int | None) and f"numpy.{of.pool}" in str(hint)
    if isinstance(of, codec.StoredType):
        return type(None) not in get_args(hint)
    stored, allowed = get_args(of), get_args(hint)
    if any(isinstance(each, codec.Converted) for each in stored) and type(None) in stored:
        return type(None) in allowed
    if get_origin(of) is Literal:
        return set(stored) == set(allowed)
    return (
        len(stored) == len(allowed) and all(map(holds, stored, allowed)) if stored else of is hint
    )


def test_every_field_in_memory_is_stored_or_rebuilt():
    stored = {(holder, name) for holder, name, _ in stored_attributes()}
    assert [
        f"{holder.__name__}.{name}"
        for holder in {holder for holder, _ in stored}
        for name in defaults_of(holder)
        if (holder, name) not in stored and name not in REBUILT.get(holder, ())
    ] == []


def test_every_stored_type_holds_what_the_field_may():
    assert [
        f"{holder.__name__}.{name}"
        for holder, name, of in stored_attributes()
        if of and (hint := get_type_hints(holder).get(name, Any)) is not Any and not holds(of, hint)
    ] == []


def test_the_fixture_has_something_in_every_field(full):
    holders = {class_of(each) for each in records_in(PROJECT)} - {dict}
    holders |= {holder for holder, _, _ in stored_attributes()}
    unset = {(holder, name) for holder in holders for name in defaults_of(holder)}

    def visit(value):
        if type(value) in holders:
            for name, default in defaults_of(type(value)).items():
                found = getattr(value, name)
                if not (
                    found is None
                    or (
                        np.size(found) == 0
                        if type(found) is np.ndarray
                        else repr(found) == repr(default)
                    )
                ):
                    unset.discard((type(value), name))
                visit(found)
        elif isinstance(value, Reading):
            visit(AsRead(value.table, value.guessed))
        elif isinstance(value, tuple | dict):
            for each in value.items() if isinstance(value, dict) else value:
                visit(each)

    visit(full)
    assert [f"{h.__name__}.{name}" for h, name in unset if name not in AT_DEFAULT.get(h, ())] == []


def body_of(path):
    with ZipFile(path) as archive:
        return json.loads(archive.read("document.json"))


def leaves(stored, path=""):
    """Return each plain value of some JSON by its path, but not where an array lies."""
    if not isinstance(stored, dict | list):
        return {} if path.endswith("/start") and type(stored) is int else {path: stored}
    pairs = stored.items() if isinstance(stored, dict) else enumerate(stored)
    return {k: v for key, each in pairs for k, v in leaves(each, f"{path}/{key}").items()}


def test_every_key_of_the_present_format_is_still_written(path):
    stored = FOLDER / f"format-{FORMAT}.forecaster"
    save_project(open_project(stored).document, path)
    assert leaves(body_of(stored)).items() - leaves(body_of(path)).items() == set()


def test_settings_are_stored_as_the_options_that_were_given(full, path):
    save_project(full, path)
    body = body_of(path)
    assert body["settings"] == {
        **{"horizon": "1W", "network": [2, 2, 1], "lag-step": 1, "replicates": 12, "window": 80},
        **{"input": ["Long@0,1"], "events": ["2021-01-05", "2021-06-16"], "iterations": 40},
        "network-weight": 0.5,
    }
    plan = body["shared"]["backtests"][body["backtests"][0]]["plan"]
    assert plan == {"from": "2021-04-23", "to": "2021-08-02", "every": 20}
    assert body["shared"]["fits"][0]["training"]["settings"]["seed"] == 0


def test_a_setting_at_its_default_follows_a_later_default():
    def settings_with(default):
        @dataclass(frozen=True)
        class Windowed(Parameters):
            window: int | None = parameter(default, "Window", Integer(1, 9000), "")

        return Windowed

    before, after = settings_with(1500), settings_with(None)
    for value, always, found in [(1500, (), None), (80, (), 80), (1500, ["window"], 1500)]:
        stored = Options(before, always).write(before(value))
        assert Options(after).read(stored) == after(found)


def test_a_field_may_be_renamed_or_added_in_memory():
    @dataclass
    class Before:
        level: float

    @dataclass
    class After:
        height: float
        label: str = "new"
        weight: float = 0.2

    later = Record(After, level=Field(float, "height"), label=str, weight=Field(float, default=1.0))
    assert decode(encode(Before(3.0), Record(Before, level=float)), later) == After(3, "new", 1)


def test_unknown_keys_do_no_harm(full, path):
    def extend(body):
        for record in (body, body["settings"], body["data"], *body["shared"]["runs"]):
            record["later"] = {"key": [1]}
        body["archive"][0]["entries"]["later"] = body["shared"]["later"] = []

    save_project(full, path)
    rewritten(path, "document.json", extend)
    assert_equal(full, open_project(path).document)


def test_missing_keys_take_their_defaults(full, path):
    def shorten(body):
        del body["notes"], body["surface"], body["trading_rule"], body["relative_paths"]
        del body["shared"]["runs"][0]["seconds"], body["named_runs"][1]["is_shown"]
        del body["archive"][1]["entries"]["quoted"], body["archive"][1]["entries"]["revised"]

    save_project(full, path)
    rewritten(path, "document.json", shorten)
    found, blank = open_project(path).document, Document(full.dataset)
    assert (found.notes, found.surface, found.evaluation.rule) == (
        "",
        blank.surface,
        blank.evaluation.rule,
    )
    assert (found.forecast.run.seconds, found.evaluation.runs[1].is_shown) == (0, True)
    entry = replace(full.desk.archive[1].entry(0), quoted=None, revised=np.nan)
    assert_equal(found.desk.archive[1].entry(0), entry)
    assert figures_of(replace(found, surface=full.surface)) == figures_of(full)


@pytest.mark.parametrize("saves", [1, 2])
def test_what_is_shared_stays_so_and_is_stored_once(small, path, saves):
    document = small
    for _ in range(saves):
        save_project(document, path, overwrite=True)
        document = open_project(path).document
    run, (first, second) = document.forecast.run, document.table.series
    assert run.series is first
    assert document.forecast.selection is run.automatic
    assert run.members.weights.base is second.values.base
    assert first.values is document.dataset.readings[0].table.series[0].values
