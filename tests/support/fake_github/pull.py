"""A pull request, as its author and reviewers use it."""

from tests.support.fake_github.issue import FakeIssue
from tests.support.fake_github.objects import APP_ID, BOT, MAINTAINER, stamp, user_json


class FakePull(FakeIssue):
    kind = "pull"

    def __init__(self, repository, number, title, body, login, change, draft):
        super().__init__(repository, number, title, body, login)
        self.draft = draft
        self.mergeable = True
        self.merged_at = None
        self.reviews = []
        self.ref = f"refs/pull/{number}/head"
        self.base_sha = repository.tip
        self.head = repository.git.commit(self.ref, self.base_sha, change)
        self.commits = [self.head]
        repository.dates[self.head] = self.created_at

    def json(self, in_full=True):
        base = {"ref": self.repository.branch, "sha": self.base_sha, "repo": self.repository.json()}
        return super().json() | {
            "url": f"{self.github.url}/repos/{self.repository.name}/pulls/{self.number}",
            "draft": self.draft,
            "head": {"sha": self.head},
            "base": base,
            "merged_at": stamp(self.merged_at),
            **({"mergeable": self.mergeable, "commits": len(self.commits)} if in_full else {}),
        }

    def announce(self, action, sender):
        payload = {"number": self.number, "pull_request": self.json()}
        self.github.announce(self.repository, "pull_request", action, sender, **payload)

    def push(self, change, by=None):
        self._move_to([*self.commits, self.repository.git.commit(self.ref, self.head, change)], by)

    def rebase(self, change, by=None):
        """Force-push one commit that makes `change` on the target branch as it is now."""
        self.base_sha = self.repository.tip
        self._move_to([self.repository.git.commit(self.ref, self.base_sha, change)], by)

    def reset(self, sha, by=None):
        self.repository.git.run("update-ref", self.ref, sha)
        self._move_to([sha], by)

    def edit(self, **fields):
        self._change("edited", self.login, **fields)

    def mark_ready(self):
        self._change("ready_for_review", self.login, draft=False)

    def convert_to_draft(self):
        self._change("converted_to_draft", self.login, draft=True)

    def close(self):
        self._change("closed", MAINTAINER, state="closed")

    def reopen(self):
        self._change("reopened", MAINTAINER, state="open")

    def lock(self, is_locked=True):
        self._change("locked" if is_locked else "unlocked", MAINTAINER, locked=is_locked)

    def merge(self):
        self.repository.tip = self.head
        self.repository.git.run("update-ref", f"refs/heads/{self.repository.branch}", self.head)
        self._change("closed", MAINTAINER, state="closed", merged_at=self.github.clock.now())

    def review(self, state, by=MAINTAINER, commit=None, body=""):
        self._time_passes()
        review = self.add_review(state, by, commit, body)
        self._announce_review(review, by)
        return review

    def add_review(self, state, by, commit=None, body=""):
        when = stamp(self.github.clock.now())
        review = {
            "user": user_json(by),
            "state": state,
            "body": body,
            "commit_id": commit or self.head,
            "submitted_at": when,
        }
        self.reviews.append({"id": self.github.new_id(), **review})
        return self.reviews[-1]

    def add_reply(self, thread, login, body):
        review = self.add_review("COMMENTED", login)
        anchor = {"path": thread.path, "line": thread.line, "commit": thread.commit}
        return self.add_comment(login, body, in_reply_to=thread.id, review=review["id"], **anchor)

    def reply(self, thread, body, by=MAINTAINER):
        self._time_passes()
        comment = self.add_reply(thread, by, body)
        self.announce_comment("created", comment, by)
        self._announce_review(self.reviews[-1], by)
        return comment

    def click_rerun(self, by=MAINTAINER, event="check_run"):
        self._time_passes()
        self.github.announce(self.repository, event, "rerequested", by, **{event: self.check.json()})

    @property
    def checks(self):
        """The bot's check runs on the head."""
        return [check for check in self.repository.checks if (check.app_id, check.sha) == (APP_ID, self.head)]

    @property
    def check(self):
        return self.checks[-1]

    def next_inline(self):
        """All of the bot's inline comments that the test has not read."""
        unread = [comment for comment in self.inline if comment.login == BOT and not comment.is_read]
        for comment in unread:
            comment.is_read = True
        return unread

    def next_notice(self):
        """The one unread comment that tells the author of a failed run or of a conflict."""
        kinds = "<!-- opwarden:failed:", "<!-- opwarden:conflict:"
        [notice] = [
            comment for comment in self.comments if comment.body.startswith(kinds) and not comment.is_read
        ]
        notice.is_read = True
        return notice

    def _announce_review(self, review, by):
        self.github.announce(
            self.repository, "pull_request_review", "submitted", by, review=review, pull_request=self.json()
        )

    def _move_to(self, commits, pusher):
        self.repository.dates[commits[-1]] = self.github.clock.now()
        self._change("synchronize", pusher or self.login, commits=commits, head=commits[-1])

    def _change(self, action, sender, **fields):
        self._time_passes()
        vars(self).update(fields)
        self.announce(action, sender)
