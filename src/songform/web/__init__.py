"""The local web app and its HTTP API. They need the `web` extra."""

from songform.errors import needs_extra

with needs_extra("web"):
    from songform.web.app import create_app

__all__ = ["create_app"]
