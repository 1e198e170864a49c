"""An issue, or the conversation of a PR."""

from tests.support.fake_github.objects import BOT, MAINTAINER, WEB, FakeComment, stamp, user_json


class FakeIssue:
    kind = "issues"

    def __init__(self, repository, number, title, body, login):
        self.repository = repository
        self.github = repository.github
        self.id = self.github.new_id()
        self.number = number
        self.title = title
        self.body = body
        self.login = login
        self.state = "open"
        self.created_at = self.updated_at = self.github.clock.now()
        self.comments = []
        self.inline = []
        self.is_read = self.locked = False

    @property
    def url(self):
        return f"{WEB}/{self.repository.name}/{self.kind}/{self.number}"

    def json(self):
        return {
            "id": self.id,
            "number": self.number,
            "title": self.title,
            "body": self.body or None,
            "user": user_json(self.login),
            "state": self.state,
            "html_url": self.url,
            "created_at": stamp(self.created_at),
            "updated_at": stamp(self.updated_at),
        }

    def issue_json(self):
        return FakeIssue.json(self) | ({"pull_request": {}} if self.kind == "pull" else {})

    def add_comment(self, login, body, **anchor):
        self.updated_at = self.github.clock.now()
        comment = FakeComment(self.github.new_id(), login, body, self.updated_at, **anchor)
        (self.inline if anchor else self.comments).append(comment)
        return comment

    def comment(self, body, by=MAINTAINER):
        self._time_passes()
        comment = self.add_comment(by, body)
        self.announce_comment("created", comment, by)
        return comment

    def edit_comment(self, comment, body, by=None):
        self._time_passes()
        changes = {"body": {"from": comment.body}}
        comment.body, comment.updated_at = body, self.updated_at
        self.announce_comment("edited", comment, by or comment.login, changes=changes)

    def delete_comment(self, comment, by=MAINTAINER):
        self._time_passes()
        (self.inline if comment.path else self.comments).remove(comment)
        self.announce_comment("deleted", comment, by)

    def announce_comment(self, action, comment, sender, **more):
        event = "pull_request_review_comment" if comment.path else "issue_comment"
        subject = {"pull_request": self.json()} if comment.path else {"issue": self.issue_json()}
        self.github.announce(
            self.repository, event, action, sender, comment=comment.json(), **subject, **more
        )

    def next_comment(self):
        """The bot's oldest comment in the conversation that the test has not read."""
        unread = [comment for comment in self.comments if comment.login == BOT and not comment.is_read]
        assert unread, "The bot has written no new comment."
        unread[0].is_read = True
        return unread[0]

    def _time_passes(self):
        self.github.clock.advance(seconds=5)
        self.updated_at = self.github.clock.now()
