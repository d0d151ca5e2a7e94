"""The agent routes of a Tocsin server, and a toast page with a strict policy, on loopback."""

import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SECRET = "open-sesame"
POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'"
FILES = {
    "page": """<!doctype html><link rel=stylesheet href=/style.css>
        <script src=/page.js defer></script>
        <h1>Restart tonight</h1><p>Save your work before 18:00.</p><button>Got it</button>""",
    "/style.css": """body { margin: 0; height: 260px; display: flow-root; font-family: sans-serif }
        h1, p { margin: 24px }
        button { position: fixed; right: 20px; bottom: 20px; width: 100px; height: 40px }""",
    "/page.js": """
        const bridge = () => window.webkit?.messageHandlers?.fleetDesktop;
        const send = (action) => bridge().postMessage({v: 1, action});
        if (bridge()) send("ready"); else addEventListener("tocsin:bridge", () => send("ready"));
        document.querySelector("h1").onclick = () => {
          location = location.href.replace("127.0.0.1", "localhost") + "/elsewhere";
        };
        document.querySelector("button").onclick = async () => {
          await fetch("/pressed");
          send("dismiss");
        };""",
}
TYPES = {"page": "text/html", "/style.css": "text/css", "/page.js": "text/javascript"}


class FakeServer(ThreadingHTTPServer):
    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.secret = SECRET
        self.node_key = self.token = None
        self.enrolled = []
        self.calls = []
        self.scripts = {}
        self.results = {}
        self.refusals = {}  # route: the status that its next call gets
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def server_close(self):
        self.shutdown()
        super().server_close()

    def queue(self, **reply):
        execution_id = str(uuid.uuid4())
        self.scripts[execution_id] = reply
        return execution_id

    def page_url(self):
        return f"{self.url}/device/{self.token}/notifications/1"

    def answer(self, route, body):
        self.calls.append(route)
        if route in self.refusals:
            return self.refusals.pop(route), {}
        if route == "enroll":
            if body["enroll_secret"] != self.secret:
                return 401, {}
            self.enrolled.append(body["hardware_uuid"])
            self.node_key = str(uuid.uuid4())
            return 200, {"orbit_node_key": self.node_key}
        if body["orbit_node_key"] != self.node_key:
            return 401, {}
        if route == "config":
            pending = [key for key in list(self.scripts) if key not in self.results]
            return 200, {"notifications": {"pending_script_execution_ids": pending}}
        if route == "scripts/request":
            usual = {"exit_code": None, "script_contents": "", "notification_url": self.page_url()}
            return 200, usual | self.scripts[body["execution_id"]]
        if route == "scripts/result":
            self.results.setdefault(body["execution_id"], body)
        if route == "device_token":
            self.token = body["device_auth_token"]
        return 200, {}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, reply = self.server.answer(self.path.removeprefix("/api/fleet/orbit/"), body)
        self.reply(status, json.dumps(reply), "application/json")

    def do_HEAD(self):
        good = ("/api/fleet/orbit/ping", f"/api/latest/fleet/device/{self.server.token}/ping")
        self.reply(200 if self.path in good else 401)

    def do_GET(self):
        name = "page" if self.server.url + self.path == self.server.page_url() else self.path
        self.server.calls.append(name)
        if name in FILES:
            self.reply(200, FILES[name], TYPES[name])
        else:
            self.reply(404, "Not found")

    def reply(self, status, text="", content_type="text/plain"):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Security-Policy", POLICY)
        self.send_header("Location", "/redirected")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass
