"""What is known on each path through a kernel, in each of Paddle's idioms."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.cpp.checks import checks_in
from domain.cpp.functions import Excerpts, functions_of
from domain.cpp.paths import Scenario, walk
from domain.cpp.shortcuts import shortcuts_in
from domain.cpp.states import MAX_PATHS, Stage


def kernel(body):
    source = f"""void Kernel(const Context& ctx, const DenseTensor& x, const DenseTensor& y UNUSED,
        const std::vector<const DenseTensor*>& xs, const std::vector<int>& shape, DenseTensor* out) {{
        {body}\n}}"""
    return Excerpts("kernel.cc", source).named("Kernel")[0]


def helpers(source=""):
    defined = functions_of("helpers.h", source)
    return lambda caller, name: [function for function in defined if function.used_as == name]


def shortcuts(body, helper=""):
    return shortcuts_in(kernel(body), helpers(helper))


@pytest.mark.parametrize(
    ("body", "ways"),
    [
        ("if (x.numel() == 0) return;", [{"x"}]),
        ("if (out && 0 == out->numel()) return;", [{"out"}]),
        ("if (!x.numel() || y.numel() <= 0) return;", [{"x"}, {"y"}]),
        ("if (x.numel() == 0 && y.numel() == 0) return;", [{"x", "y"}]),
        ("auto& in = x; int64_t n = static_cast<int64_t>(in.numel()); if (n == 0) return;", [{"x"}]),
        ("if (common::product(x.dims()) == 0) return;", [{"x"}]),
        ("auto pre = x.dims()[0]; auto post = x.dims()[1]; if (pre * post == 0) return;", [{"x"}]),
        (
            "bool size_0 = false; for (auto* t : xs) if (t->numel() == 0) size_0 = true; if (size_0) return;",
            [{"xs"}],
        ),
        ("const bool is_empty = y.numel() == 0; if (is_empty) return;", [{"y"}]),
        ("if (x.numel() > 0) { Compute(); }", [{"x"}]),
        ("if (!(x.numel() == 0 || y.numel() == 0)) {} else { return; }", [{"x"}, {"y"}]),
        ("if (x.numel() * y.numel() == 0) return;", [{"x"}, {"y"}]),
        ("if (x.numel() == 0 && y.numel() != 0) return;", [{"x"}]),
        ("if (y.numel() == 0 || x.numel() != 0) Compute(); else return;", [{"x"}]),
        ("bool none = false; for (auto* t : xs) none |= t->numel() == 0; if (none) return;", [{"xs"}]),
        ("bool any = true; if (y.numel() > 0) {} else { any = false; } if (!any) return;", [{"y"}]),
        ("if (x.numel() == 0) return; if (x.numel() == 0 || y.numel() == 0) return;", [{"x"}, {"y"}]),
    ],
)
def test_finds_the_tensors_that_a_branch_tests(body, ways):
    assert [shortcut.empty for shortcut in shortcuts(body)] == ways


@pytest.mark.parametrize(
    "body",
    [
        "if (x.dims().size() == 0) return;",
        "if (shape[0] == 0) return;",
        "if (x.numel() == 1) return;",
        "if (xs.size() == 0 || !out) return;",
        "// if (x.numel() == 0) return;",
        'if (x.numel() == 0) { VLOG(3) << "empty"; } Compute(out);',
        'if (x.numel() == 0) PADDLE_THROW(Invalid("empty")); Compute(out);',
        "PADDLE_ENFORCE_GT(x.numel(), 0, Invalid()); if (x.numel() == 0) return;",
    ],
)
def test_other_branches_are_no_guards(body):
    assert shortcuts(body) == []


@pytest.mark.parametrize(
    ("fill", "constant"),
    [
        ("phi::FullKernel<T>(ctx, shape, 0, DataType::FLOAT32, out);", "0"),
        ("phi::Full<T, Context>(\n ctx, phi::IntArray(common::vectorize(out->dims())), 1.0f, out);", "1"),
        ("Full<T, Context>(ctx, out->dims(), NAN, out);", "NaN"),
        ("Full<T, Context>(ctx, out->dims(), std::numeric_limits<T>::quiet_NaN(), out);", "NaN"),
        ("const T lowest = -INFINITY; Full<T, Context>(ctx, out->dims(), lowest, out);", "-inf"),
        ("phi::funcs::SetConstant<Context, T> anything; anything(ctx, out, static_cast<T>(0));", "0"),
        ("phi::funcs::SetConstant<Context, T>()(ctx, out, T(1));", "1"),
        ("funcs::set_constant(ctx, out, 0.0);", "0"),
        ("T* data = ctx.template Alloc<T>(out); xpu::constant(ctx.x_context(), data, out->numel(), 0);", "0"),
        ("Full<T, Context>(ctx, out->dims(), shape[0], out);", None),
    ],
)
def test_knows_every_way_to_fill(fill, constant):
    (shortcut,) = shortcuts(f"if (x.numel() == 0) {{ {fill} return; }}")
    assert list(shortcut.fills) == ["out"]
    assert shortcut.constants_in("out") == {constant} - {None}


@pytest.mark.parametrize(
    ("before", "inside", "stage"),
    [
        ("", "", Stage.UNTOUCHED),
        ("", "ctx.template Alloc<T>(out);", Stage.ALLOCATED),
        ("", "out->Resize(x.dims()); ctx.Alloc(out, x.dtype());", Stage.ALLOCATED),
        ("", "phi::Copy(ctx, y, ctx.GetPlace(), false, out);", Stage.WRITTEN),
        ("ZeroOut(ctx, out);", "", Stage.WRITTEN),
        ("if (IsFast()) ZeroOut(ctx, out);", "", Stage.WRITTEN),
        ("if (IsFast()) { ZeroOut(ctx, out); return; }", "", Stage.UNTOUCHED),
        ("auto* data = ctx.template Alloc<T>(out);", "data[0] = 1;", Stage.WRITTEN),
        ("T* data = nullptr; data = ctx.template Alloc<T>(out);", "Launch(data + 1);", Stage.WRITTEN),
        ("", "*out = y;", Stage.WRITTEN),
        ("", "ZERO_THE_OUTPUT(T);", Stage.WRITTEN),
        ("auto clear = [&] { Zero(out); };", "clear();", Stage.WRITTEN),
        ("for (auto* t : xs) { if (t->numel() == 0) continue; Add(*t, out); }", "", Stage.WRITTEN),
        ("", "Prepare(ctx, out);", Stage.ALLOCATED),
        ("", "Clear(ctx, out);", Stage.WRITTEN),
    ],
)
def test_allocating_is_not_writing(before, inside, stage):
    helper = """void Prepare(const Context& c, DenseTensor* t) { c.template Alloc<T>(t); }
        void Clear(const Context& c, DenseTensor* t) { Prepare(c, t); Full<T>(c, t->dims(), 0, t); }"""
    *_, shortcut = shortcuts(f"{before} if (x.numel() == 0) {{ {inside} return; }} Compute(out);", helper)
    assert shortcut.exits
    assert shortcut.stage_of("out") is stage


@pytest.mark.parametrize(
    "body",
    [
        "if (x.numel() == 0) { Full<T>(ctx, shape, 1, out); return; } Compute(out);",
        "if (x.numel() != 0) { Compute(out); } else { Full<T>(ctx, shape, 1, out); }",
        "if (x.numel() > 0) { Compute(out); return; } Full<T>(ctx, shape, 1, out);",
        "if (Handled(ctx, x, out)) return; Compute(out);",
        "if (HasNothing(x)) { Full<T>(ctx, shape, 1, out); return; } Compute(out);",
    ],
)
def test_the_layout_of_a_guard_does_not_matter(body):
    helper = """bool HasNothing(const DenseTensor& t) { return t.numel() == 0; }
        bool Handled(const Context& c, const DenseTensor& in, DenseTensor* result) {
          if (!HasNothing(in)) return false;
          Full<T>(c, result->dims(), 1, result);
          return true;
        }"""
    (shortcut,) = shortcuts(body, helper)
    assert (shortcut.empty, shortcut.constants_in("out")) == ({"x"}, {"1"})


@pytest.mark.parametrize(
    ("body", "is_guarded"),
    [
        ("if (x.numel() == 0) return; Compute(out);", True),
        ("if (out->numel() == 0) return; Compute(out);", False),
        ("if (x.numel() == 0) ctx.template Alloc<T>(out); Compute(out);", False),
        ("Inner(ctx, x, out);", True),
        ('PD_VISIT_ALL_TYPES(x.dtype(), "inner", ([&] { Inner<data_t>(ctx, x, out); }));', True),
        ("Functor<T> run; run(x, out);", True),
        ("Again(x, out);", False),
    ],
)
def test_whether_an_empty_input_with_a_full_output_meets_a_guard(body, is_guarded):
    helper = """void Inner(const Context& c, const DenseTensor& in, DenseTensor* o) { if (!in.numel()) return; }
        struct Functor { void operator()(const DenseTensor& in, DenseTensor* o) { Inner(c, in, o); } };
        void Again(const DenseTensor& in, DenseTensor* o) { Again(in, o); }"""
    scenario = Scenario(empty=frozenset(["x"]), full=frozenset(["out"]))
    assert walk(kernel(body), helpers(helper), scenario).is_guarded == is_guarded


def test_an_exit_knows_the_checks_that_it_has_not_passed():
    (shortcut,) = shortcuts(
        """PADDLE_ENFORCE_EQ(x.dims().size(), 2, Invalid());
        if (x.numel() == 0) return;
        if (IsStrict()) PADDLE_ENFORCE_EQ(x.dims()[0], 2, Invalid());
        PADDLE_ENFORCE_EQ(y.dims().size(), 1, Invalid());"""
    )
    assert [check.expression for check in shortcut.skipped_checks] == ["y.dims().size() == 1"]


def test_many_branches_and_deep_nesting_make_few_paths():
    flags = "".join(f"bool f{n} = xs[{n}]->numel() == 0; if (f{n}) Note({n});" for n in range(40))
    nested = "if (Deeper()) {" * 400 + "Compute(out);" + "}" * 400
    long = " && ".join(["(xs[0]->numel() == 0 || y.dims()[0] == 0)"] * 25)
    found = walk(kernel(f"{flags} {nested} if ({long}) Note();"), helpers())
    assert 0 < len(found.exits) <= MAX_PATHS
    assert Stage.WRITTEN in {end.path.content("out").stage for end in found.exits}


TOKENS = [
    *(
        "if (",
        ")",
        "(",
        "{",
        "}",
        ";",
        "x",
        ".numel()",
        ".dims()",
        "[",
        "]",
        "==",
        "0",
        "&&",
        "||",
        "!",
        "out",
        "->",
    ),
    *(
        "auto n =",
        "n",
        "return",
        "int64_t i =",
        "*",
        "static_cast<int>(",
        "PADDLE_ENFORCE_EQ(",
        ",",
        "else",
        "<<<",
        ">>>",
    ),
]


@given(st.lists(st.sampled_from(TOKENS), max_size=40))
def test_half_written_code_is_read_without_a_crash(tokens):
    source = f"void Kernel(const DenseTensor& x, DenseTensor* out) {{ {' '.join(tokens)}\n}}"
    for function in Excerpts("kernel.cc", source).named("Kernel"):
        for shortcut in shortcuts_in(function, helpers()):
            assert shortcut.empty | shortcut.fills.keys() <= {"x", "out"}
        assert len(checks_in(function)) <= len(tokens)
