"""Bare clients of the gateway's protocols: to send what no driver would, and to time a server alone."""

import base64
import json
import socket
import struct
import uuid
from collections.abc import Iterator
from typing import Any, Self

Credentials = tuple[str, str] | None

HELLO, GOODBYE, RESET, RUN, BEGIN, COMMIT, DISCARD, PULL, LOGON = (
    0x01, 0x02, 0x0F, 0x10, 0x11, 0x12, 0x2F, 0x3F, 0x6A)  # fmt: skip
SUCCESS, RECORD, IGNORED, FAILURE = 0x70, 0x71, 0x7E, 0x7F

GRAPHSON = b"\x21application/vnd.gremlin-v3.0+json"


class Socket:
    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=60)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.input = self.socket.makefile("rb")
        self.write = self.socket.sendall

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.input.close()
        self.socket.close()

    def read(self, count: int) -> bytes:
        data = self.input.read(count)
        if len(data) < count:
            raise ConnectionResetError("the server closed the connection")
        return data

    def wait_for_close(self) -> bytes:
        """All that the server sends before it closes the connection."""
        try:
            return self.input.read()
        except ConnectionResetError:
            return b""


def authorization(login: Credentials) -> dict[str, str]:
    token = base64.b64encode(":".join(login or ()).encode()).decode()
    return {"Authorization": f"Basic {token}"} if login else {}


def http_request(method: str, target: str, headers: dict[str, str], body: bytes = b"") -> bytes:
    fields = {"Host": "127.0.0.1", "Content-Length": str(len(body))} | headers
    lines = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    return f"{method} {target} HTTP/1.1\r\n{lines}\r\n".encode() + body


class Http(Socket):
    def read_head(self) -> tuple[int, int]:
        """An answer's status, and its Content-Length or 0."""
        status, length = int(self.read(12)[9:]), 0
        while (line := self.input.readline()) not in (b"\r\n", b""):
            if line[:15].lower() == b"content-length:":
                length = int(line[15:])
        return status, length

    def exchange(self, request: bytes) -> tuple[int, bytes]:
        self.write(request)
        status, length = self.read_head()
        return status, self.read(length)


def frame(payload: bytes, opcode: int = 2) -> bytes:
    """Its mask is all zeros, and so changes nothing."""
    size = len(payload)
    length = (
        bytes([0x80 | size]) if size < 126
        else struct.pack(">BH", 0xFE, size) if size < 65536
        else struct.pack(">BQ", 0xFF, size)
    )  # fmt: skip
    return bytes([0x80 | opcode]) + length + bytes(4) + payload


def gremlin_request(operation: str = "eval", processor: str = "", **arguments: Any) -> bytes:
    message = {
        "requestId": str(uuid.uuid4()),
        "op": operation,
        "processor": processor,
        "args": arguments,
    }
    return frame(GRAPHSON + json.dumps(message).encode())


class WebSocket(Http):
    def __init__(self, port: int, login: Credentials = None, **headers: str) -> None:
        super().__init__(port)
        handshake = {
            "Connection": "Upgrade",
            "Upgrade": "websocket",
            "Sec-WebSocket-Version": "13",
            "Sec-WebSocket-Key": base64.b64encode(bytes(16)).decode(),
        }
        self.status, _ = self.exchange(
            http_request("GET", "/gremlin", handshake | authorization(login) | headers)
        )

    def receive_frame(self) -> tuple[int, bytes]:
        first, size = self.read(2)
        if size >= 126:
            size = int.from_bytes(self.read(2 if size == 126 else 8))
        return first & 15, self.read(size)

    def receive(self) -> Any:
        return json.loads(self.receive_frame()[1])

    def ask(self, graph: str, query: str, **arguments: Any) -> Any:
        """The first response to a script."""
        self.write(gremlin_request(gremlin=query, aliases={"g": graph}, **arguments))
        return self.receive()


def pack(value: Any) -> bytes:
    """PackStream, always in its widest forms. Bytes pass as they are."""
    match value:
        case bytes():
            return value
        case int():
            return struct.pack(">Bq", 0xCB, value)
        case str():
            return struct.pack(">BI", 0xD2, len(value.encode())) + value.encode()
        case list():
            return struct.pack(">BI", 0xD6, len(value)) + b"".join(map(pack, value))
    return struct.pack(">BI", 0xDA, len(value)) + b"".join(
        pack(k) + pack(v) for k, v in value.items()
    )


def unpack(data: Iterator[int]) -> Any:
    """Scalars but floats, lists and maps. A structure is a tuple of its tag and its fields."""

    def take(count: int) -> bytes:
        return bytes(next(data) for _ in range(count))

    marker = next(data)
    if marker < 0x80 or marker >= 0xF0:
        return int.from_bytes([marker], signed=True)
    if 0xC0 <= marker < 0xC8:
        return {0xC0: None, 0xC2: False, 0xC3: True}[marker]
    if 0xC8 <= marker < 0xCC:
        return int.from_bytes(take(1 << (marker & 3)), signed=True)
    kind, count = (marker >> 4) - 8, marker & 15
    if marker >= 0xD0:
        kind, count = (marker - 0xD0) >> 2, int.from_bytes(take(1 << (marker & 3)))
    if kind == 0:
        return take(count).decode()
    if kind == 2:
        return {unpack(data): unpack(data) for _ in range(count)}
    tag = next(data) if kind == 3 else None
    items = [unpack(data) for _ in range(count)]
    return items if tag is None else (tag, *items)


def bolt_message(tag: int, *fields: Any) -> bytes:
    body = bytes([0xB0 + len(fields), tag]) + b"".join(map(pack, fields))
    chunks = (body[start : start + 65535] for start in range(0, len(body), 65535))
    return b"".join(len(chunk).to_bytes(2) + chunk for chunk in chunks) + bytes(2)


def bolt_query(graph: str, query: str, count: int = -1, **parameters: Any) -> bytes:
    return bolt_message(RUN, query, parameters, {"db": graph}) + bolt_message(PULL, {"n": count})


class Bolt(Socket):
    """Bolt 5.0, whose HELLO holds the password."""

    def __init__(self, port: int, login: Credentials = None, greets: bool = True) -> None:
        super().__init__(port)
        self.write(bytes.fromhex("6060b017 00000005") + bytes(12))
        self.read(4)
        if greets:
            token = (
                {"scheme": "basic", "principal": login[0], "credentials": login[1]}
                if login
                else {"scheme": "none"}
            )
            self.greeting = self.ask(HELLO, {"user_agent": "test"} | token)

    def receive_bytes(self) -> bytes:
        body = b""
        while (size := int.from_bytes(self.read(2))) or not body:
            body += self.read(size)
        return body

    def receive(self) -> Any:
        return unpack(iter(self.receive_bytes()))

    def ask(self, tag: int, *fields: Any) -> Any:
        self.write(bolt_message(tag, *fields))
        return self.receive()

    def rows(self, graph: str, query: str, **parameters: Any) -> list[Any]:
        self.write(bolt_query(graph, query, -1, **parameters))
        messages = [self.receive(), self.receive()]
        while messages[-1][0] == RECORD:
            messages.append(self.receive())
        if messages[-1][0] != SUCCESS:
            raise RuntimeError(messages)
        return [row for _, row in messages[1:-1]]
