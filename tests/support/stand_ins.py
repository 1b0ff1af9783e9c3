"""HTTP servers on 127.0.0.1 that answer as Kafka Connect and a ClickHouse server do."""

import base64
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.answer(self)

    def do_POST(self):
        self.server.answer(self)

    def reply(self, status, body, headers=()):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def login(self):
        encoded = self.headers.get("Authorization", "").removeprefix("Basic ")
        return base64.b64decode(encoded).decode()

    def log_message(self, *_):
        pass


@contextmanager
def http_server(answer, tls=None):
    """Calls `answer` with each request's handler. Gives `host:port`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.answer = answer
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class ConnectStandIn:
    """Serves `configs`, `statuses` and `offsets`, each by connector name. None is a 404."""

    def __init__(self):
        self.configs, self.statuses, self.offsets, self.requests = {}, {}, {}, []
        self.version, self.login, self.url = "3.6.0.Final", "", ""

    def status(self, name):
        running = {"state": "RUNNING", "worker_id": "127.0.0.1:8083"}
        usual = {"name": name, "connector": running, "tasks": [{"id": 0, **running}]}
        return self.statuses.get(name, usual)

    def __call__(self, request):
        self.requests.append(f"{request.command} {request.path}")
        if request.login() != self.login:
            return request.reply(401, b"User cannot access the resource.")
        classes = {each.get("connector.class") for each in self.configs.values()}
        offsets = {name: {"offsets": []} for name in self.configs} | self.offsets
        replies = {
            "/connectors": {
                name: {
                    "info": {"name": name, "config": config | {"name": name}},
                    "status": self.status(name),
                }
                for name, config in self.configs.items()
            },
            "/connector-plugins": [{"class": each, "version": self.version} for each in classes],
            **{f"/connectors/{name}/status": self.status(name) for name in self.configs},
            **{f"/connectors/{name}/offsets": each for name, each in offsets.items() if each},
        }
        path = unquote(urlsplit(request.path).path)
        missing = {"error_code": 404, "message": "HTTP 404 Not Found"}
        return request.reply(200 if path in replies else 404, replies.get(path, missing))


@contextmanager
def connect_stand_in(tls=None):
    worker = ConnectStandIn()
    with http_server(worker, tls) as place:
        worker.url = f"http{'s' * bool(tls)}://{place}"
        yield worker


class ClickHouseOverHttp:
    """Passes each query to a chdb session, and keeps it with the settings that came with it."""

    def __init__(self, session, login="default:"):
        self.session, self.login, self.queries = session, login, []
        self._lock = threading.Lock()

    def __call__(self, request):
        settings = dict(parse_qsl(urlsplit(request.path).query))
        body = request.rfile.read(int(request.headers.get("Content-Length", 0))).decode()
        query = f"{settings.get('query', '')} {body}".strip()
        if (request.login() or "default:") != self.login:
            refusal = b"Code: 516. DB::Exception: Authentication failed. (AUTHENTICATION_FAILED)"
            return request.reply(403, refusal, {"X-ClickHouse-Exception-Code": 516})
        self.queries.append((query, settings))
        text, form = re.fullmatch(r"(.*?)(?:\s+FORMAT (\w+))?", query, re.DOTALL).groups()
        with self._lock:
            try:
                self.session.query(f"USE `{settings.get('database', 'default')}`")
                result = self.session.query(text, form or "TabSeparated").bytes()
            except RuntimeError as error:
                code = re.search(r"Code: (\d+)", str(error))[1]
                return request.reply(
                    500, str(error).encode(), {"X-ClickHouse-Exception-Code": code}
                )
        return request.reply(200, result)
