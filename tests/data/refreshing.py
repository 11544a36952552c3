"""A refresh in which every series is in use, and a source that fails raises."""

from datetime import date

from forecaster.data.refresh import refresh_each
from forecaster.errors import ForecasterError


def refresh(dataset):
    found = refresh_each(dataset, date.today(), needed=[s.name for s in dataset.table.series])
    if found.failures:
        raise ForecasterError(" ".join(found.failures.values()))
    return found
