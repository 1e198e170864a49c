"""The replay's totals, which the manual quotes."""

from benchmarks.replay import Score


def expectation(rule, **more):
    return {"rule": rule, "source": "reviewer", "path": "a.txt", "line": None, "why": "asked"} | more


def case(state, expect=(), absent=(), tolerated=()):
    return {"id": "apitest-1", "state": state, "expect": expect, "absent": absent, "tolerated": tolerated}


def warning(rule):
    return {"rule": rule, "severity": "warning", "path": "a.txt"}


def test_a_miss_that_its_label_excuses_is_still_named_and_counted():
    expect = [
        expectation("config-duplicate"),
        expectation("config-deleted", unscored="too large"),
        expectation("no-such-rule"),
    ]
    score = Score()

    lines = list(score.add(case("reviewed", expect), [warning("config-duplicate")]))

    assert lines == ["missed config-deleted: asked (unscored: too large)"]
    assert score.totals()[:4] == [
        "reviewers' requests found: 1 of 3",
        "expectations with a rule found: 1 of 2",
        "  without those marked unscored: 1 of 1",
        "expectations with no rule: 1",
    ]
    assert score.holds(recall=1, quiet=1)


def test_a_warning_on_a_merged_pull_is_counted_whatever_its_label_excuses():
    tolerant, duplicate = case("merged", tolerated=["config-duplicate"]), [warning("config-duplicate")]
    score = Score()

    assert list(score.add(case("merged"), [])) == []
    assert list(score.add(tolerant, duplicate)) == ["merged, yet config-duplicate (excused)"]
    assert list(score.add(case("merged"), duplicate)) == ["merged, yet config-duplicate"]

    assert score.totals()[4:6] == [
        "merged PRs with no error or warning: 1 of 3",
        "  with none that the labels do not excuse: 2 of 3 (apitest 2 of 3)",
    ]
    assert not score.holds(recall=1, quiet=0.9)
