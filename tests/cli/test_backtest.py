import json

import pandas as pd
import pytest
from click.testing import CliRunner

from forecaster.cli.main import main


@pytest.fixture
def command(sample_file, tmp_path):
    events = tmp_path / "meetings.csv"
    days = [f"{day:%d.%m.%Y};" for day in pd.date_range("1990-01-17", "2018", freq="42D")]
    events.write_text("\n".join(["Meeting;Note", *days, "15.03.2010;unscheduled"]))
    model = [
        "--column",
        "3-month",
        "--input",
        "6-month",
        "--events",
        str(events),
        "--replicates",
        "10",
    ]
    return lambda name, *more: CliRunner().invoke(main, [name, str(sample_file), *model, *more])


def test_the_rows_equal_the_forecast_command(command, tmp_path):
    plan = ["--from", "2010-01-04", "--to", "2010-02-02", "--every", "10"]
    printed = command("backtest", *plan, "--out", str(tmp_path / "out.csv")).stdout
    rows = pd.read_csv(tmp_path / "out.csv", index_col="origin", dtype=str)
    found = json.loads(command("forecast", "--as-of", "2010-01-19", "--json").stdout)

    assert list(rows.index) == ["2010-01-04", "2010-01-19", "2010-02-02"]
    assert list(rows.columns[:3]) == ["target_date", "actual", "q01"]
    assert all(
        found["outcome"]["kept"][name] == float(rows.loc["2010-01-19", name])
        for name in rows.columns[2:]
    )
    assert "too few independent outcomes to tell" in printed
    assert "2010-03-15" not in found["settings"]["events"]
    assert "1990-02-28" in found["settings"]["events"]


def test_the_output_never_overwrites_the_data(bills, tmp_path):
    bills.to_csv(path := tmp_path / "rates.csv")
    before = path.read_bytes()
    result = CliRunner().invoke(main, ["backtest", str(path), "--out", str(path)])
    assert (result.exit_code, path.read_bytes()) == (2, before)


def test_search_ranks_and_reports_the_final_stretch(command):
    grid = [
        "--try-lags",
        "3,5",
        "--try-steps",
        "1",
        "--try-units",
        "2",
        "--try-presets",
        "recommended",
    ]
    found = json.loads(
        command("search", *grid, "--origins", "5", "--window", "500", "--json").stdout
    )
    assert sorted(each["lags"] for each in found["ranking"]) == [3, 5]
    assert f"{1 - found['final']['scores']['no_change']['gain']:.3f}" in found["verdict"]


def test_the_fan_and_the_inputs_are_printed(command):
    text = command("forecast", "--fan").stdout
    assert "31 May 2017  month end" in text
    assert "Moves the forecast by" in text
