"""A server on loopback that answers as GitHub documents it, for pull request 7 of team/app."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Event, Thread
from urllib.parse import parse_qsl, urlsplit

BOT = "github-actions[bot]"
FORBIDDEN = (403, {"message": "Resource not accessible by integration"}, {})


class GitHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.comments, self.requests, self.account, self.head = [], [], BOT, ""
        self.fault = lambda method, path: None
        self.closing = Event()

    def __enter__(self):
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    @property
    def writes(self):
        return [method for method in self.requests if method != "GET"]

    def serve_event(self, env):
        """Makes the event's pull request this server's, and returns the variables that lead here."""
        path = Path(env["GITHUB_EVENT_PATH"])
        event = json.loads(path.read_text())
        if "pull_request" in event:
            event["pull_request"]["number"], self.head = 7, event["pull_request"]["head"]["sha"]
        path.write_text(json.dumps(event))
        return {
            "GITHUB_API_URL": f"{self.url}/api/v3",
            "GITHUB_REPOSITORY": "team/app",
            "GITHUB_TOKEN": "job-token",
            "no_proxy": "*",
        }

    def add(self, login, body):
        self.comments.append({"id": len(self.comments) + 1, "user": login and {"login": login}, "body": body})
        return self.comments[-1]

    def answer(self, method, target, data):
        url = urlsplit(target)
        path = url.path.replace("/repositories/1/", "/repos/team/app/").removeprefix("/api/v3/")
        if len(data.get("body", "")) > 65536:
            return 422, {"message": "Validation Failed"}, {}
        match method, *path.removeprefix("repos/team/app/").split("/"):
            case "GET", "user":
                return FORBIDDEN if self.account == BOT else (200, {"login": self.account}, {})
            case "GET", "pulls", "7":
                return 200, {"head": {"sha": self.head}}, {}
            case "GET", "issues", "7", "comments":
                query = dict(parse_qsl(url.query))
                size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
                link = f"<{self.url}/api/v3/repositories/1/issues/7/comments?per_page={size}&page="
                links = [f'{link}{page - 1}>; rel="prev"'] * (page > 1)
                links += [f'{link}{page + 1}>; rel="next"'] * (page * size < len(self.comments))
                return 200, self.comments[(page - 1) * size : page * size], {"Link": ", ".join(links)}
            case "POST", "issues", "7", "comments":
                return 201, self.add(self.account, data["body"]), {}
            case "PATCH", "issues", "comments", number:
                self.comments[int(number) - 1]["body"] = data["body"]
                return 200, self.comments[int(number) - 1], {}
        return 404, {"message": "Not Found"}, {}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.command)
        data = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        reply = self.server.fault(self.command, self.path)
        if reply == "hang up":
            return
        if self.headers["Authorization"] != "Bearer job-token":
            reply = 401, {"message": "Bad credentials"}, {}
        status, body, headers = reply or self.server.answer(self.command, self.path, data)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    do_POST = do_PATCH = do_GET

    def log_message(self, *_):
        pass
