"""The REST routes for files, PRs, issues and comments."""

import asyncio
import base64

from aiohttp import web

from tests.support.fake_github.app_api import REPO, error, paged, repository_of
from tests.support.fake_github.objects import BOT, stamp

MAX_BODY_CHARACTERS = 65_536
COMMENT = REPO + "/{kind:issues|pulls}/comments/{id}"

routes = web.RouteTableDef()


def _issue(request):
    if issue := repository_of(request).issues.get(int(request.match_info["number"])):
        return issue
    raise error(web.HTTPNotFound, "Not Found")


def _comments_of(issue, request):
    return issue.inline if request.match_info.get("kind", "pulls") == "pulls" else issue.comments


def _comment(request):
    for issue in repository_of(request).issues.values():
        for comment in _comments_of(issue, request):
            if comment.id == int(request.match_info["id"]):
                return issue, comment
    raise error(web.HTTPNotFound, "Not Found")


def _body(data):
    if not data.get("body") or len(data["body"]) > MAX_BODY_CHARACTERS:
        raise error(web.HTTPUnprocessableEntity, "Body is missing or too long (maximum is 65536 characters)")
    return data["body"]


@routes.get(REPO + "/contents/{path:.+}")
async def contents(request):
    repository = repository_of(request)
    text = repository.git.trees[repository.tip].get(request.match_info["path"])
    if text is None:
        raise error(web.HTTPNotFound, "Not Found")
    return web.json_response(
        {"type": "file", "encoding": "base64", "content": base64.encodebytes(text.encode()).decode()}
    )


@routes.get(REPO + "/git/commits/{sha}")
async def commit(request):
    return web.json_response(
        {"committer": {"date": stamp(repository_of(request).dates[request.match_info["sha"]])}}
    )


@routes.get(REPO + "/compare/{base:.+}...{head}")
async def compare(request):
    git = repository_of(request).git
    sha = await asyncio.to_thread(git.merge_base, request.match_info["base"], request.match_info["head"])
    if not sha:
        raise error(web.HTTPNotFound, "Not Found")
    return web.json_response({"merge_base_commit": {"sha": sha}})


@routes.get(REPO + "/collaborators/{login}/permission")
async def permission(request):
    role = repository_of(request).rights.get(request.match_info["login"], "read")
    return web.json_response(
        {"permission": {"maintain": "write", "triage": "read"}.get(role, role), "role_name": role}
    )


@routes.get(REPO + "/pulls")
async def list_pulls(request):
    pulls = [
        pull for pull in repository_of(request).pulls if pull.state == request.query.get("state", "open")
    ]
    pulls.sort(key=lambda pull: getattr(pull, request.query.get("sort", "created") + "_at"), reverse=True)
    return paged(request, [pull.json(in_full=False) for pull in pulls])


@routes.get(REPO + r"/pulls/{number:\d+}")
async def get_pull(request):
    return web.json_response(_issue(request).json())


@routes.get(REPO + "/issues")
async def list_issues(request):
    issues = repository_of(request).issues.values()
    return paged(
        request, [i.issue_json() for i in issues if stamp(i.updated_at) >= request.query.get("since", "")]
    )


@routes.post(REPO + "/issues")
async def open_issue(request):
    data = await request.json()
    return web.json_response(
        repository_of(request).open_issue(data["title"], _body(data), BOT).json(), status=201
    )


@routes.get(REPO + r"/issues/{number:\d+}")
async def get_issue(request):
    return web.json_response(_issue(request).issue_json())


@routes.get(REPO + r"/{kind:issues|pulls}/{number:\d+}/comments")
async def list_comments(request):
    return paged(request, [comment.json() for comment in _comments_of(_issue(request), request)])


@routes.post(REPO + r"/issues/{number:\d+}/comments")
async def post_comment(request):
    if _issue(request).locked:
        raise error(web.HTTPForbidden, "Unable to create comment because issue is locked.")
    return web.json_response(_issue(request).add_comment(BOT, _body(await request.json())).json(), status=201)


@routes.patch(COMMENT)
async def edit_comment(request):
    """As on GitHub, an App may edit anybody's comment."""
    issue, comment = _comment(request)
    comment.body, comment.updated_at = _body(await request.json()), issue.github.clock.now()
    return web.json_response(comment.json())


@routes.delete(COMMENT)
async def delete_comment(request):
    issue, comment = _comment(request)
    (issue.inline if comment.path else issue.comments).remove(comment)
    return web.Response(status=204)


@routes.post(COMMENT + "/reactions")
async def react(request):
    data = await request.json()
    _comment(request)[1].reactions.add(data["content"])
    return web.json_response(data, status=201)


@routes.post(REPO + r"/pulls/{number:\d+}/comments/{id}/replies")
async def reply(request):
    pull, first = _comment(request)
    if first.in_reply_to:
        raise error(web.HTTPUnprocessableEntity, "Replies to replies are not supported")
    return web.json_response(pull.add_reply(first, BOT, _body(await request.json())).json(), status=201)


@routes.get(REPO + r"/pulls/{number:\d+}/reviews")
async def list_reviews(request):
    return paged(request, _issue(request).reviews)


@routes.post(REPO + r"/pulls/{number:\d+}/reviews")
async def post_review(request):
    pull, data = _issue(request), await request.json()
    commit, repository = data["commit_id"], pull.repository
    assert data["event"] == "COMMENT", "The bot never approves, and never requests changes."
    _body(data)
    if pull.locked:
        raise error(web.HTTPUnprocessableEntity, "Validation Failed", errors=["lock prevents review"])
    if commit not in pull.commits:
        raise error(web.HTTPUnprocessableEntity, "The commit is not part of the pull request")
    for comment in data["comments"]:
        _body(comment)
        shown = repository.git.shown_lines(repository.tip, commit, comment["path"])
        if comment["side"] != "RIGHT" or comment["line"] not in shown:
            raise error(web.HTTPUnprocessableEntity, "Line could not be resolved")
    for comment in data["comments"]:
        pull.add_comment(BOT, comment["body"], path=comment["path"], line=comment["line"], commit=commit)
    return web.json_response(pull.add_review("COMMENTED", BOT, commit))
