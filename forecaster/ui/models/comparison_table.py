"""The table under the overlay: each run's figures, then the settings in which the runs differ."""

from collections.abc import Sequence

from forecaster.params.parameters import Parameter
from forecaster.report.forecast_text import due, expectation, whose
from forecaster.report.formatting import day
from forecaster.report.text_tables import Cells
from forecaster.settings.forecast import PARAMETERS
from forecaster.ui.models.density_overlay import ComparedRun


def _results(entry: ComparedRun) -> dict[str, str]:
    forecast, number_format, run = entry.forecast, entry.number_format, entry.forecast.run
    return {
        "Series": run.series.name,
        "As of": day(run.origin.as_of),
        "Last value": number_format.level(run.last_value),
        "Forecast for": due(run.origin),
        "Market's rate": expectation(run, number_format),
        "Median": number_format.level(forecast.outcome.kept.median),
        "90 % range": number_format.range(*forecast.outcome.kept.interval()),
        "Model standard error": number_format.difference(forecast.standard_error),
        "Networks kept": f"{forecast.kept_count:,} of {run.tree.members:,}",
        "Forecast by": whose(forecast),
    }


def _settings(entry: ComparedRun) -> dict[str, str]:
    settings = entry.forecast.settings.with_preset_values()
    listed = {name: about for name, about in PARAMETERS.items() if name != "as_of"}
    return {about.label: _written(about, getattr(settings, n)) for n, about in listed.items()}


def _written(about: Parameter, value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return about.unset if value in (None, ()) else about.validator.write(value)


def _data(entry: ComparedRun, entries: Sequence[ComparedRun]) -> dict[str, str]:
    """Say which version of its series a run saw, as corrections and refreshes make others."""

    def values(each: ComparedRun) -> bytes:
        return each.forecast.run.series.values.tobytes()

    name = entry.forecast.run.series.name
    versions = [*dict.fromkeys(values(e) for e in entries if e.forecast.run.series.name == name)]
    return {"Data": f"version {versions.index(values(entry)) + 1}"}


def comparison(entries: Sequence[ComparedRun]) -> Cells:
    """Return a column for each run, with its results and the settings that differ."""
    results = [_results(entry) for entry in entries]
    settings = [_data(entry, entries) | _settings(entry) for entry in entries]
    rows = [["", *(entry.name for entry in entries)]]
    for columns in filter(None, (results, settings)):
        for label in columns[0]:
            cells = [column[label] for column in columns]
            if (columns is results and any(cells)) or len(set(cells)) > 1:
                rows.append([label, *cells])
    return rows
