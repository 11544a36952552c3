import pytest

from forecaster.data.dataset import open_dataset
from forecaster.data.recipe import Recipe, Source
from forecaster.project.document import Document
from tests.project.fixture import QUICK, fitted, full_document, rates_text


@pytest.fixture(autouse=True)
def state(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("FORECASTER_STATE", str(tmp_path_factory.mktemp("state")))


@pytest.fixture(scope="session")
def full():
    return full_document()


@pytest.fixture(scope="session")
def small():
    dataset = open_dataset(Recipe((Source("Pasted table", text=rates_text()),)))
    return fitted(Document(dataset, 0, QUICK))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.forecaster"
