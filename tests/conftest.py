import os

import pandas as pd
import pytest

from forecaster.resources import resource

os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture(scope="session")
def sample_file():
    return resource("samples/us-treasury-yields.csv")


@pytest.fixture(scope="session")
def bills(sample_file):
    """The 3-month yield, read without the product's reader."""
    return pd.read_csv(sample_file, index_col=0, parse_dates=True).iloc[:, 1]
