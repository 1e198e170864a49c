import gc

import pytest
from hypothesis import settings

from bot.cli import ALLOCATIONS_BETWEEN_COLLECTIONS
from runners.builds.cuda.toolkit import BESIDE_OPWARDEN
from tests.support.programs import required

gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)  # As the program does.
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=200)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def build_cache(tmp_path_factory, worker_id):
    """Empty when the tests start, and shared by pytest's workers as runners would share it."""
    own = tmp_path_factory.getbasetemp()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str((own if worker_id == "master" else own.parent) / "cache"))
        yield


@pytest.fixture(scope="session", autouse=True)
def no_cuda_check():
    """It takes twenty seconds a file, and whether it runs would depend on the machine. Its tests turn it on."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPWARDEN_CUDA_CHECK", "false")
        yield


@pytest.fixture
def toolkit(monkeypatch):
    """The one that `make cuda` installs."""
    required("", "nvcc", path=BESIDE_OPWARDEN / "bin", remedy="make cuda")
    monkeypatch.setenv("OPWARDEN_CUDA_CHECK", "true")
    return BESIDE_OPWARDEN
