"""The processes that analyse changes."""

import logging
import os
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from functools import partial

import pytest

from services.processes import Processes


async def test_a_killed_process_is_replaced_and_what_one_logs_is_logged_here(caplog):
    with closing(Processes()) as processes:
        with pytest.raises(BrokenProcessPool):
            await processes.run(partial(os._exit, 9))

        assert await processes.run(os.getpid) != os.getpid()
        await processes.run(partial(logging.getLogger("rules").warning, "A rule %s", "crashed"))

    assert caplog.record_tuples == [("rules", logging.WARNING, "A rule crashed")]
