"""Holds the bot and the fake to GitHub's published descriptions, so that they cannot share a mistake.

It is stricter than they are: a field or a parameter that they do not name is a fault.
"""

import json
import re
from functools import cache, lru_cache
from pathlib import Path

import graphql
from jsonschema import Draft4Validator, ValidationError, validators

FOLDER = Path(__file__).parents[3] / ".venv/github"  # `make test` downloads them.


@cache
def _openapi():
    return json.loads((FOLDER / "api.github.com.json").read_bytes())


@cache
def _graphql_schema():
    source = (FOLDER / "schema.graphql").read_text(encoding="utf-8")
    return graphql.build_schema(source, assume_valid=True, no_location=True)


def _resolved(node):
    while "$ref" in node:
        _, _, kind, name = node["$ref"].split("/")
        node = _openapi()["components"][kind][name]
    return node


@cache
def _operations(method):
    """Each with the pattern of its paths, the most literal first."""
    found = []
    for template, item in sorted(_openapi()["paths"].items(), key=lambda pair: pair[0].count("{")):
        if operation := item.get(method.lower()):
            parameters = [_resolved(parameter) for parameter in operation.get("parameters", ())]
            parts = {p["name"]: _pattern(p) for p in parameters if p["in"] == "path"}
            found.append((template.format_map(parts), operation))
    # Compiled here, since there are more of them than `re` keeps.
    return [
        (re.compile(pattern), each)
        for pattern, each in sorted(found, key=lambda pair: pair[0].endswith(".+"))
    ]


def _pattern(parameter):
    if parameter.get("x-multi-segment"):
        return ".+"
    return r"\d+" if parameter["schema"].get("type") == "integer" else "[^/]+"


@cache
def _operation(method, path):
    start = path.split("/")[1]
    near = (pair for pair in _operations(method) if pair[0].pattern.startswith(f"/{start}"))
    return next((operation for pattern, operation in near if pattern.fullmatch(path)), None)


def _ref(validator, ref, instance, schema):
    yield from validator.descend(instance, _resolved(schema))


def _or_null(keyword):
    def check(validator, value, instance, schema):
        if instance is not None or not schema.get("nullable"):
            yield from Draft4Validator.VALIDATORS[keyword](validator, value, instance, schema)

    return check


def _properties(validator, properties, instance, schema):
    yield from Draft4Validator.VALIDATORS["properties"](validator, properties, instance, schema)
    if isinstance(instance, dict) and not schema.get("additionalProperties"):
        yield from (ValidationError(f"{name!r} is unknown") for name in instance.keys() - properties.keys())


def _all_of(validator, parts, instance, schema):
    """What one part names, the others know."""
    names = {name: {} for part in parts for name in _resolved(part).get("properties", {})}
    for part in map(_resolved, parts):
        yield from validator.descend(instance, {**part, "properties": names | part.get("properties", {})})


_Request = validators.extend(
    Draft4Validator,
    {"$ref": _ref, "properties": _properties, "allOf": _all_of}
    | {k: _or_null(k) for k in ("type", "enum", "anyOf", "oneOf")},
)
# The fake leaves out what the bot does not read, after which several alternatives may fit.
_Answer = validators.extend(_Request, {"required": lambda *_: (), "oneOf": _or_null("anyOf")})


def _faults(validator, described, value):
    return [f"{error.json_path}: {error.message[:200]}" for error in validator(described).iter_errors(value)]


def _schema_of(body):
    return _resolved(body).get("content", {}).get("application/json", {}).get("schema")


def faults_of_request(method, path, query, body):
    faults = (
        _graphql_faults(json.loads(body)) if path == "/graphql" else _rest_faults(method, path, query, body)
    )
    return [f"{method} {path}: {fault}" for fault in faults]


@lru_cache(maxsize=1000)
def faults_of_answer(method, path, status, body):
    if not (operation := _operation(method, path)):
        return []
    if not (response := operation["responses"].get(str(status))):
        return [f"{method} {path} never answers {status}"]
    faults = _faults(_Answer, _schema_of(response), json.loads(body)) if body else []
    return [f"The answer to {method} {path}: {fault}" for fault in faults]


def _rest_faults(method, path, query, body):
    if not (operation := _operation(method, path)):
        return ["no such operation"]
    parameters = [p for p in map(_resolved, operation.get("parameters", ())) if p["in"] == "query"]
    described = {
        "properties": {p["name"]: p["schema"] for p in parameters},
        "required": [p["name"] for p in parameters if p.get("required")],
    }
    numbers = {p["name"] for p in parameters if p["schema"].get("type") == "integer"}
    values = {
        name: int(text) if name in numbers and text.isdecimal() else text for name, text in query.items()
    }
    faults = _faults(_Request, described, values)
    wanted = operation.get("requestBody", {})
    if body and wanted:
        return faults + _faults(_Request, _schema_of(wanted), json.loads(body))
    if body:
        return [*faults, "a body is not expected"]
    if wanted.get("required"):
        return [*faults, "a body is required"]
    return faults


def _graphql_faults(request):
    schema, document = _graphql_schema(), graphql.parse(request["query"])
    [operation] = document.definitions
    given = request.get("variables", {})
    values = graphql.get_variable_values(schema, operation.variable_definitions, given)
    errors = graphql.validate(schema, document) + (values if isinstance(values, list) else [])
    unused = given.keys() - {definition.variable.name.value for definition in operation.variable_definitions}
    return [error.message for error in errors] + [f"${name} is unknown" for name in unused]
