"""Who calls whom among kernel sources. Names are resolved through includes, as the compiler would."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import PurePosixPath

from domain.common.memo import memoized
from domain.cpp import syntax
from domain.cpp.edits import KERNELS
from domain.cpp.functions import Function
from domain.cpp.macros import expanded_functions_in
from domain.cpp.quantities import tensor_of
from domain.ops.registrations import Registration, backend_of, kernel_sources, registrations_in
from domain.source.tree import Tree

MAX_CALL_DEPTH = 4
# A helper used in more files than this serves all of Paddle, and naming its ops would say nothing.
MAX_USING_FILES = 30

_INCLUDE = re.compile(rf'^\s*#\s*include\s+"({KERNELS}[^"]+)"', re.MULTILINE)
_DEFINED = re.compile(
    r"(?:(?:struct|class|void|bool|Tensor|auto)\s+|\n[A-Za-z][\w:<>]*[*&]? [*&]?)(\w+)(?=[\s(<:])"
)
_PASTES_NAMES = re.compile(r"## ?\w*Kernel|\nDEFINE_")
GPU_BACKENDS = ("gpu", "gpudnn", "kps")


@dataclass(frozen=True)
class Route:
    """How a registered kernel reaches a function."""

    registration: Registration
    entry: Function  # The registered function.
    names: Mapping[str, str]  # The reached function's tensor parameters, by what the entry calls them.


@dataclass(frozen=True)
class TreeHelpers:
    """Finds what a function calls, as it is compiled in one file for one backend."""

    tree: Tree
    path: str
    backend: str

    def __call__(self, caller: Function, name: str) -> list[Function]:
        if not name.isidentifier() or caller.is_infermeta:
            return []
        places = dict.fromkeys([caller.path, self.path])
        found = (each for path in places for each in definitions(self.tree, name, path, self.backend))
        return [
            each for each in dict.fromkeys(found) if each is not caller and each.name in (name, "operator()")
        ]


def helpers_of(tree: Tree, function: Function, registration: Registration | None = None) -> TreeHelpers:
    """With no registration, a header that several backends share is taken as the CPU's."""
    if registration:
        return TreeHelpers(tree, registration.path, registration.backend)
    backend = backend_of(function.path)
    return TreeHelpers(tree, function.path, "cpu" if backend == "all" else backend)


@memoized
def routes_to(tree: Tree, function: Function) -> list[Route]:
    """The nearest registered kernels above the function. Kernels that call those are not affected ops."""
    routes: list[Route] = []
    seen = {function}
    level = [(function, {p.name: p.name for p in function.parameters if p.is_tensor})]
    for _ in range(MAX_CALL_DEPTH + 1):
        callers = []
        for current, names in level:
            if registered := _registrations_for(tree, current):
                routes += [Route(registration, current, names) for registration in registered]
                continue
            for path in _files_using(tree, current):
                for caller in _functions_by_word(tree, path).get(current.used_as, []):
                    if caller not in seen:
                        seen.add(caller)
                        callers.append((caller, _renamed(names, current, caller)))
        level = callers
    return [route for route in routes if _can_serve(function.path, route.registration.backend)]


def entry_of(tree: Tree, registration: Registration) -> Function | None:
    found = definitions(tree, registration.function, registration.path, registration.backend)
    return found[0] if found else None


@memoized
def definitions(tree: Tree, name: str, path: str, backend: str) -> list[Function]:
    """The functions, or a functor's methods, that `name` means in that file on that backend."""
    headers = _visible_files(tree, path)
    sources = (source for header in headers for source in _sources_of(header, backend))
    for file in chain(headers, sources):
        names, pastes_names = _defined_names(tree, file)
        if name in names or (pastes_names and name.endswith("Kernel")):
            if found := _functions_by_name(tree, file).get(name):
                return found
    return []


@memoized
def _defined_names(tree: Tree, path: str) -> tuple[set[str], bool]:
    """The names that a file may define, told without parsing it, and whether macros make more."""
    source = kernel_sources(tree).text(path)
    return set(_DEFINED.findall(source)), bool(_PASTES_NAMES.search(source))


@memoized
def _functions_by_name(tree: Tree, path: str) -> dict[str, list[Function]]:
    found = defaultdict(list)
    for function in expanded_functions_in(tree, path):
        found[function.used_as].append(function)
    return dict(found)


@memoized
def _functions_by_word(tree: Tree, path: str) -> dict[str, list[Function]]:
    found = defaultdict(list)
    for function in expanded_functions_in(tree, path):
        for word in function.words:
            found[word].append(function)
    return dict(found)


@memoized
def _visible_files(tree: Tree, path: str) -> list[str]:
    """The file and all that it includes, the nearest first."""
    files = [path]
    for file in files:
        files += [header for header in _includes(tree, file) if header not in files]
    return files


@memoized
def _includes(tree: Tree, path: str) -> list[str]:
    return kernel_includes(kernel_sources(tree).text(path))


def kernel_includes(source: str) -> list[str]:
    return list(dict.fromkeys(_INCLUDE.findall(source)))


def _sources_of(header: str, backend: str) -> Iterator[str]:
    """Where a header's declarations are defined."""
    folder, stem = PurePosixPath(header).parent, PurePosixPath(header).stem
    if backend in GPU_BACKENDS:
        subfolders, suffixes = [*GPU_BACKENDS, ""], [".cu", ".cc"]
    else:
        subfolders, suffixes = [backend, ""], [".cc"]
    for subfolder in subfolders:
        for suffix in suffixes:
            yield str(folder / subfolder / f"{stem}{suffix}")
    yield str(folder / "impl" / f"{stem}_impl.h")


def _can_serve(path: str, backend: str) -> bool:
    """Whether a file's code can run for a backend, given that `funcs/x.cc` and `funcs/x.cu` share a header."""
    return not (path.endswith(".cu") and backend in ("cpu", "xpu", "onednn"))


def _files_using(tree: Tree, function: Function) -> list[str]:
    """The files that mention the function and can see this very definition."""
    paths = kernel_sources(tree).mentioning(function.used_as)
    declaring_files = {function.path}
    if not function.path.endswith((".h", ".cuh")):
        stem = PurePosixPath(function.path).stem
        headers = (h for h in _includes(tree, function.path) if PurePosixPath(h).stem == stem)
        declaring_files |= {header for header in headers if header in paths and "/funcs/" in header}
    if len(paths) > MAX_USING_FILES * 10:
        return [function.path]
    users = [path for path in paths if declaring_files.intersection(_visible_files(tree, path))]
    return users if len(users) <= MAX_USING_FILES else [function.path]


def _registrations_for(tree: Tree, function: Function) -> list[Registration]:
    if function.owner or not function.outputs:
        return []
    corpus = kernel_sources(tree)
    paths = [function.path] if function.path.endswith((".cc", ".cu")) else corpus.mentioning(function.name)
    return [
        registration
        for path in paths
        if function.path in _visible_files(tree, path)
        for registration in _registrations_by_function(tree, path).get(function.name, [])
        if (entry := entry_of(tree, registration)) and entry.path == function.path
    ]


@memoized
def _registrations_by_function(tree: Tree, path: str) -> dict[str, list[Registration]]:
    found = defaultdict(list)
    for registration in registrations_in(kernel_sources(tree), path):
        found[registration.function].append(registration)
    return dict(found)


def _renamed(names: Mapping[str, str], callee: Function, caller: Function) -> dict[str, str]:
    for call in caller.calls:
        if caller.name_called(call) == callee.used_as or syntax.callee(call) == callee.name:
            passed = zip(callee.parameters, syntax.arguments(call), strict=False)
            outer = {parameter.name: tensor_of(caller, argument) for parameter, argument in passed}
            return {inner: name for inner, middle in names.items() if (name := outer.get(middle))}
    return {}
