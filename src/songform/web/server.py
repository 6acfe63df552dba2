"""Running the application with Uvicorn."""

import os
import socket

from fastapi import FastAPI

from songform.errors import OutputError, needs_extra

with needs_extra("web"):
    import uvicorn


def listen(host: str, port: int) -> socket.socket:
    """Take the port before the server starts, so that a busy one is an error and port 0 can be told."""
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family)
    except OSError as error:
        cause = error.strerror if isinstance(error, socket.gaierror) else os.strerror(error.errno or 0)
        raise OutputError(
            f"cannot listen on {host}:{port} ({cause}): give another --port or --host"
        ) from error
    # Only on a socket that names TCP as its protocol does asyncio send small answers without a 40 ms wait.
    return socket.socket(family, kind, protocol, listener.detach())


def server_for(app: FastAPI) -> uvicorn.Server:
    """A server to `run` on sockets from `listen`. It logs faults, and never what people send or search."""
    return uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=5))
