"""A strict Canvas on loopback, written from its API docs and source, with a file store beside it.

What Canvas refuses is refused as Canvas does. What it would let pass, but no client should do, is
also noted in `faults`: an unknown parameter, or the token anywhere but at Canvas.
"""

import json
import re
import secrets
import threading
from collections import Counter
from contextlib import suppress
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlencode, urlsplit

from tests.canvas.school import SECTIONS, TEACHER, TEST_STUDENT, School

TOKEN = "7~MadeUpToken0123456789abcdefghijklmnopqrstuvwxyzABCDEFGH"
COURSE = "/api/v1/courses/7"
WORK = rf"{COURSE}/assignments/31/submissions"
CHALLENGE = {"WWW-Authenticate": 'Bearer realm="canvas-lms"'}
PAGING = "page per_page include[]"
CHANGES = (
    "submission[posted_grade] submission[excuse] prefer_points_over_scheme "
    "comment[text_comment] comment[file_ids][] comment[attempt]"
)
ROUTES = [
    ("GET", COURSE, "course", ""),
    ("GET", rf"{COURSE}/sections", "sections", PAGING),
    ("GET", rf"{COURSE}/users", "users", PAGING),
    ("GET", rf"{COURSE}/assignments", "assignments", PAGING),
    ("GET", rf"{COURSE}/late_policy", "late_policy", ""),
    ("GET", rf"{COURSE}/groups", "groups", PAGING),
    ("GET", r"/api/v1/groups/(\d+)/users", "group_users", PAGING),
    ("GET", WORK, "submissions", PAGING),
    ("GET", rf"{WORK}/(\d+)", "submission", "include[]"),
    ("PUT", rf"{WORK}/(\d+)", "update", CHANGES),
    ("POST", rf"{WORK}/(\d+)/comments/files", "ticket", "name size content_type"),
    ("GET", r"/api/v1/files/(\d+)(?:/create_success)?", "confirm", "uuid"),
    ("GET", r"/files/(\d+)/download", "download", "download_frd"),
]


class Reply(Exception):
    def __init__(self, status, body=b"", headers=None):
        self.status, self.headers = status, headers or {}
        self.body = body if isinstance(body, bytes) else json.dumps(body).encode()


def error(status, message, headers=None):
    return Reply(status, {"errors": [{"message": message}]}, headers)


class Canvas:
    """`after(name)` is called once a request has been carried out, and before it is answered."""

    def __init__(self, school=None, page=4):
        self.school, self.page = school or School(), page
        self.throttle_every, self.upload_status, self.denial = 0, 303, 403
        self.may_grade, self.expired, self.link_site = True, False, None
        self.before = self.after = lambda name: None
        self.faults, self.served, self.downloads = [], Counter(), Counter()
        self._lock, self._tickets, self._bookmarks = threading.Lock(), {}, {}
        self._servers = [self._serve(self._canvas), self._serve(self._store)]
        self.site, self.store = (f"http://127.0.0.1:{s.server_port}" for s in self._servers)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for server in self._servers:
            server.shutdown()
            server.server_close()

    def _serve(self, answer):
        lock = self._lock

        class Handler(BaseHTTPRequestHandler):
            protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

            def handle(self):
                with suppress(ConnectionError):
                    super().handle()

            def respond(self):
                self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                try:
                    with lock:
                        reply = answer(self)
                except Reply as refusal:
                    reply = refusal
                self.send_response(reply.status)
                for name, value in {"Content-Length": len(reply.body), **reply.headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(reply.body)
                self.close_connection = "Content-Length" in reply.headers  # It may be cut short.

            do_GET = do_POST = do_PUT = respond

            def log_message(self, *_):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return server

    def _canvas(self, request):
        url = urlsplit(request.path)
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            raise error(401, "Invalid access token.", CHALLENGE)
        if self.expired:
            raise error(401, "Expired access token.", CHALLENGE)
        self.served["all"] += 1
        if self.throttle_every and self.served["all"] % self.throttle_every == 0:
            self.served["throttled"] += 1
            status = (429, 403)[self.served["throttled"] % 2]  # Sites differ.
            text = f"{status} Forbidden (Rate Limit Exceeded)\n".encode()
            raise Reply(status, text, {"X-Rate-Limit-Remaining": "0.0"})
        request.route, request.params = url.path, parse_qs(f"{url.query}&{request.body.decode()}")
        for method, pattern, name, known in ROUTES:
            if method == request.command and (found := re.fullmatch(pattern, url.path)):
                self.faults += [f"{name}: {p}" for p in request.params if p not in known.split()]
                return self._run(name, request, *map(int, found.groups()))
        raise error(404, "The specified resource does not exist.")

    def _store(self, request):
        if (
            request.headers["Authorization"]
            or TOKEN.encode() in request.path.encode() + request.body
        ):
            self.faults.append(f"The file store was sent a token: {request.path}")
            raise Reply(400, b"<Error>Only one auth mechanism allowed</Error>")
        if request.path.startswith("/api/"):  # As another Canvas would.
            raise error(401, "user authorization required", CHALLENGE)
        return self._run("upload" if request.command == "POST" else "blob", request)

    def _run(self, name, *arguments):
        self.before(name)
        reply = getattr(self, name)(*arguments)
        self.served[name] += 1
        self.after(name)
        return reply if isinstance(reply, Reply) else Reply(200, reply)

    def _paged(self, request, items, shown=lambda item: item):
        size = min(int(request.params.get("per_page", ["10"])[-1]), self.page)
        start = self._bookmarks[request.params["page"][0]] if "page" in request.params else 0
        links = []
        for rel, at in {"current": start, "next": start + size, "first": 0}.items():
            if at < len(items) or rel != "next":
                self._bookmarks[mark := f"bookmark:{secrets.token_hex(6)}"] = at
                query = urlencode({**request.params, "page": mark, "per_page": size}, doseq=True)
                links.append(f'<{self.link_site or self.site}{request.route}?{query}>; rel="{rel}"')
        return Reply(200, [*map(shown, items[start : start + size])], {"link": ",".join(links)})

    def _need(self, allowed):
        if not allowed:
            message = {"message": "user not authorized to perform that action"}
            raise Reply(self.denial, {"status": "unauthorized", "errors": [message]})

    def course(self, _):
        return {"id": 7, "name": "A made-up course"}

    def sections(self, request):
        return self._paged(request, [{"id": n, "name": name} for n, name in SECTIONS.items()])

    def users(self, request):
        left_out = {"enrollments"} - {*request.params.get("include[]", ())}
        users = [each for each in self.school.users.values() if each["id"] != TEST_STUDENT]
        return self._paged(request, users, lambda u: {k: u[k] for k in u.keys() - left_out})

    def assignments(self, request):
        return self._paged(request, [*self.school.others, self.school.assignment])

    def late_policy(self, _):
        self._need(self.may_grade)
        if (percent := self.school.late_percent) is None:
            raise error(404, "The specified resource does not exist.")
        policy = {
            "late_submission_deduction_enabled": bool(percent),
            "late_submission_interval": "day",
            "late_submission_minimum_percent_enabled": bool(self.school.late_floor),
            "late_submission_minimum_percent": self.school.late_floor,
        }
        return {"late_policy": {**policy, "late_submission_deduction": percent}}

    def groups(self, request):
        return self._paged(request, [{"id": n, "group_category_id": 3} for n in self.school.groups])

    def group_users(self, request, group):
        return self._paged(request, [{"id": user} for user in self.school.groups[group]])

    def submissions(self, request):
        users = sorted(self.school.submissions)
        return self._paged(request, users, lambda user: self.submission(request, user))

    def submission(self, request, user, include=()):
        held, include = self.school.submissions[user], request.params.get("include[]", include)
        attempts = [
            {"attempt": number, "submitted_at": at, "submission_type": self.school.kind(files)}
            | ({"attachments": [*map(self._file, files)]} if files else {})
            for number, (at, files) in enumerate(held.attempts, 1)
        ] or [{"attempt": None, "submitted_at": None, "submission_type": None}]
        shown = {
            "id": 900 + user,
            "assignment_id": 31,
            "user_id": user,
            "score": self.school.score(user),
            "entered_score": held.entered,
            "points_deducted": self.school.deducted(held),
            "grader_id": held.grader,
            "excused": held.excused,
            "grade_matches_current_submission": held.matches,
            "cached_due_date": held.due,
            "late": held.late,
            "seconds_late": held.seconds_late,
            "late_policy_status": held.status,
            "posted_at": "2027-01-20T10:00:00Z" if held.posted else None,
        }
        more = {
            "submission_history": [shown | each for each in attempts],
            "submission_comments": [
                {"id": each["id"], "comment": each["text"], "author_id": TEACHER}
                | ({"attachments": [*map(self._file, each["files"])]} if each["files"] else {})
                for each in held.comments
            ],
        }
        return shown | attempts[-1] | {name: more[name] for name in include}

    def _file(self, file):
        held, url = self.school.files[file], f"{self.site}/files/{file}/download?download_frd=1"
        size = held.get("size", len(held["content"]))
        return {"id": file, "display_name": held["name"], "size": size, "url": held.get("url", url)}

    def update(self, request, user):
        school, given = self.school, {name: each[-1] for name, each in request.params.items()}
        target, held = school.assignment, school.submissions.get(user)
        grade, excuse = given.get("submission[posted_grade]"), given.get("submission[excuse]")
        files = [*map(int, request.params.get("comment[file_ids][]", ()))]
        self._need(held and all(school.files.get(each, {}).get("ready") for each in files))
        if grade or excuse:
            self._need(self.may_grade and target["published"] and not held.closed)
            self._need(not target["moderated_grading"])
            if grade and excuse:
                raise Reply(400, {"error": "Cannot simultaneously grade and excuse an assignment"})
            # From here on, Canvas comments on and replies with the first submission that it graded.
            points = grade and self._points(grade, given)
            held = school.grade(user, points, excuse=excuse == "true")[0]
        if text := given.get("comment[text_comment]"):
            if (attempt := int(given.get("comment[attempt]", 0))) > len(held.attempts):
                raise error(400, "attempt must not be larger than number of submission attempts")
            comment = {"text": text, "files": files, "attempt": attempt or 1}
            held.comments.append({"id": len(held.comments) + 1, **comment})
        return self.submission(request, held.user, ["submission_comments"])

    def _points(self, grade, given):
        target = self.school.assignment
        if not re.fullmatch(r"[+-]?\d*\.?\d+", grade):
            self.faults.append(f"{grade} is no number of points, and would erase the mark")
            return None
        if target["grading_type"] == "gpa_scale" and "prefer_points_over_scheme" not in given:
            return min(float(grade), 4) / 4 * target["points_possible"]
        return float(grade)

    def ticket(self, request, user):
        self._need(self.may_grade and user in self.school.submissions)
        file = self.school.store(request.params["name"][0], b"")
        self.school.files[file]["ready"] = False
        fields = {"key": f"attachments/{file}", "Policy": secrets.token_hex(8), "acl": "private"}
        self._tickets[fields["key"]] = file, fields, int(request.params["size"][0])
        return {"upload_url": f"{self.store}/", "upload_params": fields, "file_param": "file"}

    def upload(self, request):
        kind = f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode()
        *fields, (last, content) = [
            (part.get_param("name", header="Content-Disposition"), part.get_payload(decode=True))
            for part in message_from_bytes(kind + request.body).get_payload()
        ]
        fields = {name: value.decode() for name, value in fields}
        file, signed, size = self._tickets.pop(fields.get("key"), (None, None, None))
        if (fields, last, len(content)) != (signed, "file", size):
            raise Reply(403, b"<Error>Invalid according to Policy</Error>")
        created = self.upload_status == 201
        self.school.files[file] |= {"content": content, "ready": created}
        path = f"/api/v1/files/{file}" + "/create_success?uuid=ABCDE" * (not created)
        return Reply(self.upload_status, b"", {"Location": self.site + path})

    def confirm(self, _, file):
        self.school.files[file]["ready"] = True
        return self._file(file)

    def download(self, _, file):
        return Reply(302, b"", {"Location": f"{self.store}/blobs/{file}"})

    def blob(self, request):
        self.downloads[file := int(request.path.rpartition("/")[2])] += 1
        return self.school.files[file]["content"]
