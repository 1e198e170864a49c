"""Chooses cases that would make good unit tests, and runs each as one before it is offered."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import PurePosixPath

from domain.configs.grammar import parse
from domain.configs.sizes import has_empty_tensor
from domain.ops.unit_tests import OP_TESTS
from domain.python.placing import adding_tests
from domain.results.cases import CaseResult
from domain.results.fixes import OfferedTest
from domain.results.verdict import Difference, Fault, Verdict
from domain.source.patching import edited
from runners.cases.inputs import recipes_for
from runners.harnesses.context import SuiteContext
from runners.harnesses.job_files import read_text
from runners.harnesses.unit_tests import class_outcome, pir_flags, unit_test_file
from runners.harnesses.worker.protocol import ClassRequest, UnitTestFile
from runners.harnesses.worker_process import Lines, Worker
from runners.harnesses.written_tests import TestCase

MAX_TESTS = 3
MAX_TENSORS = 4
MAX_ROUNDS = 2


async def offer_tests(context: SuiteContext, cases: Sequence[CaseResult], tested: Lines) -> list[OfferedTest]:
    """Between them they reach the added lines that no test does, and as many as they can with values to check."""
    fit = sorted((case for case in cases if _is_fit(context, case)), key=_unfitness)
    parameters = await context.parameters(case.subject for case in fit)
    candidates = {
        case: TestCase(
            call := parse(case.config),
            recipes_for(call, parameters[case.subject]),
            case.input_names,
            context.seen[case.config],
            dirties_memory=case.base_fault is Fault.UNWRITTEN,
        )
        for case in fit
    }

    already = _added(context, tested)

    def goals(case: CaseResult) -> set[Hashable]:
        reached = _added(context, context.ran[case.config])
        places = [(path, line) for path, lines in reached.items() for line in lines]
        untested = {place for place in places if place[1] not in already.get(place[0], ())}
        mended = {case.subject.rpartition(".")[2]} if case.change is Difference.FIXED else set()
        return {
            *mended,
            *untested,
            *((place, trait) for place in places for trait in candidates[case].traits),
            *(("gradient", name) for name in candidates[case].checked_inputs if places),
        }

    left = {case: goals(case) for case in candidates}
    offered: list[OfferedTest] = []
    for _ in range(MAX_ROUNDS):
        chosen = _covering(left, MAX_TESTS - len(offered))
        passing = await _tried(context, {case: candidates[case] for case in chosen}, offered)
        offered += passing
        met = {goal for case in chosen if case.config in {t.config for t in passing} for goal in left[case]}
        left = {case: unmet - met for case, unmet in left.items() if case not in chosen}
    return offered


def _is_fit(context: SuiteContext, case: CaseResult) -> bool:
    if not case.is_passing or case.is_unjudged or case.config not in context.seen:
        return False
    call = parse(case.config)
    return has_empty_tensor(call) and len(call.tensors) <= MAX_TENSORS


def _unfitness(case: CaseResult) -> tuple[bool, bool, bool, int]:
    """One that fails without the change would catch the change being undone, most surely if it raises or dies."""
    is_roundabout = case.subject.startswith("paddle.Tensor.") or case.subject.endswith("_")
    return (
        case.change is not Difference.FIXED,
        case.base_fault is Fault.UNWRITTEN,
        is_roundabout,
        len(case.config),
    )


def _covering(goals: dict[CaseResult, set[Hashable]], limit: int) -> list[CaseResult]:
    chosen: list[CaseResult] = []
    met: set[Hashable] = set()
    while len(chosen) < limit and (useful := [case for case in goals if goals[case] - met]):
        best = max(useful, key=lambda case: (case.change is Difference.FIXED, len(goals[case] - met)))
        chosen.append(best)
        met |= goals[best]
    return chosen


def _added(context: SuiteContext, ran: Lines) -> dict[str, tuple[int, ...]]:
    assert context.plan.overlay
    found: dict[str, tuple[int, ...]] = {}
    for each in context.plan.overlay.statements:
        if not ran.get(each.path, set()).isdisjoint(range(each.first, each.last + 1)):
            found[each.path] = (*found.get(each.path, ()), each.first)
    return found


async def _tried(
    context: SuiteContext, cases: dict[CaseResult, TestCase], earlier: Sequence[OfferedTest]
) -> list[OfferedTest]:
    """In the op's own file, or in a new one where that does not suit this Paddle."""
    passing: list[OfferedTest] = []
    for api in dict.fromkeys(case.subject for case in cases):
        own = [(case, test) for case, test in cases.items() if case.subject == api]
        for path in _homes(context, api):
            taken = "".join(test.code for test in (*earlier, *passing))
            if found := await _tried_in(context, path, own, taken):
                passing += found
                break
    return passing


def _homes(context: SuiteContext, api: str) -> list[str]:
    name = api.rpartition(".")[2].strip("_")
    edited_files = {test.partition("::")[0] for test in context.plan.edited_tests}

    def unfitness(path: str) -> tuple[bool, bool, int]:
        is_named = PurePosixPath(path).stem in (f"test_{name}_op", f"test_{name}")
        calls = read_text(context.sources.resolve() / path).count(f".{name}(")
        return not (calls and path in edited_files), not is_named, -calls

    ranked = sorted(context.plan.tests, key=unfitness)
    return [*ranked[:1], f"{OP_TESTS}test_{name}_zero_size.py"]


async def _tried_in(
    context: SuiteContext, path: str, cases: Sequence[tuple[CaseResult, TestCase]], taken: str
) -> list[OfferedTest]:
    original = context.sources / path
    content = original.read_bytes() if original.is_file() else b""
    source = content.decode("utf-8-sig", errors="replace")
    names = _free_names(cases[0][0].subject, source + taken)
    classes = {
        name: (case, test, test.as_class(name)) for (case, test), name in zip(cases, names, strict=False)
    }
    try:
        edits = adding_tests(path, source, [code for _, _, code in classes.values()])
    except SyntaxError:
        return []
    copy = PurePosixPath(path).with_stem(f"{PurePosixPath(path).stem}_offered")
    (context.sources / copy).parent.mkdir(parents=True, exist_ok=True)
    (context.sources / copy).write_bytes(edited(content, edits))
    file = replace(unit_test_file(context.sources, path, pir_flags(context.sources, path)), path=str(copy))
    head, base = await context.on_both(lambda worker: _run(context, worker, file, classes))
    return [
        OfferedTest(
            config=case.config,
            path=path,
            code=code,
            fails_on_base=base is not None and base[name][0] not in (Verdict.PASS, Verdict.NOT_RUN),
            reached=_added(context, head[name][1]),
            traits=test.traits,
            unchecked_inputs=test.unchecked_inputs,
        )
        for name, (case, test, code) in classes.items()
        if head[name][0] is Verdict.PASS
    ]


def _free_names(api: str, source: str) -> Iterable[str]:
    stem = "".join(word.capitalize() for word in api.rpartition(".")[2].split("_"))
    names = (f"Test{stem}_ZeroSize{number if number > 1 else ''}" for number in count(1))
    return (name for name in names if f"{name}(" not in source)


async def _run(
    context: SuiteContext, worker: Worker, file: UnitTestFile, names: Iterable[str]
) -> dict[str, tuple[Verdict, Lines]]:
    await worker.renew()
    results = {}
    for name in names:
        worker.take_lines_run()
        request = ClassRequest(file, name, is_poisoned=True)
        response = await context.attempt(worker, request, context.plan.budget.case_seconds)
        results[name] = class_outcome(response).verdict, worker.take_lines_run() or {}
    await worker.renew()  # It has the file imported, and another round writes it anew.
    return results
