"""The web server: the page's files and one WebSocket, for this computer's browser alone."""

import asyncio
import contextlib
import socket
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

from aiohttp import WSMsgType, web
from aiohttp.typedefs import Handler

from inchbot.dashboard.messages.orders import CHOICES, Order, parse_order
from inchbot.dashboard.messages.outbox import Outbox, encode
from inchbot.dashboard.messages.posts import Notice
from inchbot.dashboard.worker import FRAME_SECONDS, Worker
from inchbot_protocol.errors import InchbotError

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8642
_MAX_MESSAGE_BYTES = 4096
_HEARTBEAT_FRAMES = 30  # the page takes silence for a lost connection
# Not mimetypes: the Windows registry may call a script plain text.
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def listen(port: int | None) -> socket.socket:
    """Without a port: the usual one, or any free one if another dashboard has it."""
    try:
        return socket.create_server((LOOPBACK, port or USUAL_PORT))
    except OSError as error:
        if port:
            raise InchbotError(
                f"Cannot listen on port {port}: it is taken or reserved. Choose another "
                "--http-port, or leave the option out."
            ) from error
        return socket.create_server((LOOPBACK, 0))


def address_of(listener: socket.socket) -> str:
    return f"http://{LOOPBACK}:{listener.getsockname()[1]}/"


def serve(
    listener: socket.socket, outbox: Outbox, workers: Sequence[Worker], closing: threading.Event
) -> None:
    """Returns once `closing` is set and every worker has closed."""
    outbox.post("choices", CHOICES)
    asyncio.run(_Server(listener, outbox, workers, closing).run())


@dataclass
class _Server:
    listener: socket.socket
    outbox: Outbox
    workers: Sequence[Worker]
    closing: threading.Event

    def __post_init__(self) -> None:
        port = self.listener.getsockname()[1]
        self._hosts = (f"{LOOPBACK}:{port}", f"localhost:{port}")
        self._files = {
            file.name: (file.read_bytes(), _TYPES[suffix])
            for file in files(__package__).joinpath("page").iterdir()
            if (suffix := file.name.rpartition(".")[2]) in _TYPES
        }

    async def run(self) -> None:
        app = web.Application(middlewares=[self._guard])
        app.add_routes([web.get("/socket", self._converse), web.get("/{name:.*}", self._send_file)])
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        try:
            await web.SockSite(runner, self.listener).start()
            await asyncio.gather(*(asyncio.to_thread(w.run, self.closing) for w in self.workers))
        finally:
            self.closing.set()
            await runner.cleanup()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """A foreign Host is a name rebound to this computer; a foreign Origin is another site."""
        host = request.headers.get("Host")
        own_origin = f"http://{host}"
        origin = request.headers.get("Origin", None if request.path == "/socket" else own_origin)
        if host not in self._hosts or origin != own_origin:
            raise web.HTTPForbidden(text=f"Open {address_of(self.listener)} on this computer.")
        return await handler(request)

    async def _send_file(self, request: web.Request) -> web.Response:
        name = request.match_info["name"] or "index.html"
        if name not in self._files:
            raise web.HTTPNotFound
        body, kind = self._files[name]
        return web.Response(body=body, content_type=kind, charset="utf-8", headers=_HEADERS)

    async def _converse(self, request: web.Request) -> web.WebSocketResponse:
        page = web.WebSocketResponse(timeout=1, max_msg_size=_MAX_MESSAGE_BYTES, compress=False)
        await page.prepare(request)
        sender = asyncio.create_task(self._keep_current(page))
        try:
            async for message in page:
                try:
                    self._route(parse_order(message.data if message.type is WSMsgType.TEXT else ""))
                except InchbotError as error:
                    refusal = encode(Notice(str(error), problem=True))  # for this page alone
                    with contextlib.suppress(ConnectionError):
                        await _send(page, {"notice": refusal})
        finally:
            sender.cancel()
        return page

    def _route(self, order: Order) -> None:
        for worker in self.workers:
            if worker.takes(order):
                return worker.submit(order)
        name = order.__struct_config__.tag
        raise InchbotError(f"'{name}' needs another robot. Start the dashboard with --port sim://")

    async def _keep_current(self, page: web.WebSocketResponse) -> None:
        sent = {"notice": self.outbox.latest.get("notice", "")}  # old news stays old
        quiet_frames = 0
        with contextlib.suppress(ConnectionError):
            while not self.closing.is_set():
                latest = self.outbox.latest.copy()
                news = {name: post for name, post in latest.items() if sent.get(name) != post}
                sent, quiet_frames = latest, quiet_frames + 1
                if news or quiet_frames >= _HEARTBEAT_FRAMES:
                    quiet_frames = 0
                    await _send(page, news)
                await asyncio.sleep(FRAME_SECONDS)
            await page.close()


async def _send(page: web.WebSocketResponse, posts: dict[str, str]) -> None:
    """As one JSON object. Each post is JSON already."""
    await page.send_str("{" + ",".join(f'"{name}":{post}' for name, post in posts.items()) + "}")
