"""Authentication, faults, paging and git: what every route of the fake shares."""

import asyncio
import base64
import json
import os
import re
import secrets
from datetime import UTC, datetime, timedelta

import jwt
from aiohttp import web

from tests.support.fake_github import description
from tests.support.fake_github.objects import APP_ID, BOT, INSTALLATION_ID, stamp

GITHUB = web.AppKey("github")
REPO = "/repos/{owner}/{name}"

routes = web.RouteTableDef()


def error(kind, message, **more):
    return kind(text=json.dumps({"message": message, **more}), content_type="application/json")


def repository_of(request):
    repository = request.app[GITHUB].repositories.get("{owner}/{name}".format_map(request.match_info))
    if not repository or (repository.is_private and not _token(request)):
        raise error(web.HTTPNotFound, "Not Found")
    return repository


def paged(request, items, key=None, **more):
    size, page = min(100, int(request.query.get("per_page", 30))), int(request.query.get("page", 1))
    shown = items[(page - 1) * size : page * size]
    link = (
        {"Link": f'<{request.url.update_query(page=page + 1)}>; rel="next"'}
        if page * size < len(items)
        else {}
    )
    return web.json_response({"total_count": len(items), key: shown, **more} if key else shown, headers=link)


def _token(request):
    scheme, _, value = request.headers.get("Authorization", "").partition(" ")
    return base64.b64decode(value).decode().partition(":")[2] if scheme == "Basic" else value


def _authenticate(request):
    github, token = request.app[GITHUB], _token(request)
    if _path(request).startswith("/app"):
        try:
            jwt.decode(token, github.key.public_key(), ["RS256"], issuer=str(APP_ID))
        except jwt.InvalidTokenError:
            raise error(web.HTTPUnauthorized, "A JSON web token could not be decoded") from None
    elif (token or _is_write(request)) and token not in github.tokens:
        raise error(web.HTTPUnauthorized, "Bad credentials")


def _is_write(request):
    return request.method != "GET" and _path(request).startswith(("/repos/", "/graphql"))


def _path(request):
    """As on github.com."""
    return re.sub("^/api(/v3)?", "", request.path)


@web.middleware
async def gatekeeper(request, handler):
    github, call = request.app[GITHUB], (request.method, _path(request))
    try:
        body = await request.read()  # aiohttp keeps it for the handler, whatever then becomes of the sender.
    except ConnectionResetError:  # The sender was killed, and its request never came whole.
        raise web.HTTPBadRequest from None
    if not call[1].startswith("/git/"):
        github.requests.append(call)
    # Not git, a browser, or a test that is wrong on purpose.
    is_checked = not re.match("git/|Mozilla|python-requests", request.headers.get("User-Agent", ""))
    if is_checked:
        github.violations += description.faults_of_request(*call, request.query, body)
    _authenticate(request)
    fault = github.take_fault(*call) or github.weather(request)
    if fault:
        await asyncio.sleep(fault.seconds)
    if not fault or fault.after_write or not fault.status:
        response = await handler(request)
        if _is_write(request) and call[1] != "/graphql":
            github.writes.append(call)
        if is_checked:
            github.violations += description.faults_of_answer(*call, response.status, response.body)
    if fault and fault.status:
        message = "You have exceeded a secondary rate limit" if fault.status in (403, 429) else "Failed"
        return web.json_response(
            fault.body or {"message": message}, status=fault.status, headers=fault.headers
        )
    return response


@routes.get("/app")
async def app(request):
    return web.json_response({"id": APP_ID, "slug": BOT.removesuffix("[bot]")})


@routes.get("/app/installations")
async def installations(request):
    return paged(request, [{"id": INSTALLATION_ID, "suspended_at": None}] * request.app[GITHUB].is_installed)


@routes.post(f"/app/installations/{INSTALLATION_ID}/access_tokens")
async def access_token(request):
    github, token = request.app[GITHUB], "ghs_" + secrets.token_hex(40)
    github.tokens.add(token)
    expires_at = stamp(datetime.now(UTC) + timedelta(hours=1))
    return web.json_response(
        {"token": token, "expires_at": expires_at, "permissions": github.permissions}, status=201
    )


@routes.get("/installation/repositories")
async def installed_repositories(request):
    repositories = request.app[GITHUB].repositories.values()
    return paged(
        request, [repository.json() for repository in repositories if repository.has_app], "repositories"
    )


@routes.get("/git/{owner}/{name}.git/info/refs")
@routes.post("/git/{owner}/{name}.git/git-upload-pack")
async def upload_pack(request):
    """Version 2 of git's HTTP protocol, for fetching."""
    is_greeting = request.method == "GET"
    command = ["git", "upload-pack", "--stateless-rpc"]
    if is_greeting:
        command.append("--advertise-refs")
    process = await asyncio.create_subprocess_exec(
        *command,
        repository_of(request).git.path,
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        env={**os.environ, "GIT_PROTOCOL": "version=2"},
    )
    output, _ = await process.communicate(await request.read())
    kind = "advertisement" if is_greeting else "result"
    return web.Response(body=output, content_type=f"application/x-git-upload-pack-{kind}")
