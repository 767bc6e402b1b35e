import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Each core has a worker already, so the numerical libraries' own threads would only spin.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# As in the command: numba's objects make each search for cycles slow.
gc.set_threshold(100_000)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real corpora, which can't be distributed with the project."""
    if not os.environ.get("INCREMENTAL_POS_SHARED"):
        pytest.skip("INCREMENTAL_POS_SHARED does not name a folder of real corpora")
    return Path(os.environ["INCREMENTAL_POS_SHARED"]).resolve()
