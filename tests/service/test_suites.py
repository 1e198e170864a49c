"""Each suite is known in every place that CONTRIBUTING.md lists."""

import pytest

from domain.jobs.kinds import Suite
from handlers.commands.help import RETEST_SUITE
from handlers.commands.parsing import RETESTS
from handlers.evidence import catalogue
from runners.harnesses import steps
from tests.support.command_line import opwarden


@pytest.mark.parametrize("suite", Suite)
def test_it_has_code_a_command_and_a_name(suite):
    assert suite in steps.SUITES or suite is Suite.OPTEST  # That one runs only unit tests.
    assert RETESTS[suite] in RETEST_SUITE.en
    assert RETESTS[suite] in RETEST_SUITE.zh
    assert suite in catalogue.SUITES


def test_run_offers_them_all():
    _, refusal = opwarden("run", "--suite", "none")

    assert [suite for suite in Suite if suite not in refusal] == []
