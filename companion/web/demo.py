"""The simulated table, its display and its buttons. Outside the demo these routes do not exist."""

import io

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from companion.errors import CompanionError
from companion.web.asking import json_response, picture_response, read_fields
from companion.web.camera import jpeg_of
from companion.web.extras import Demo

_BUTTONS = range(1, 5)


class DemoRoutes:
    def __init__(self, demo: Demo) -> None:
        self._demo = demo
        self.routes = [
            Route("/api/demo/table", self._table),
            Route("/api/demo/oled", self._oled),
            Route("/api/demo/press", self._press, methods=["POST"]),
        ]

    def _table(self, request: Request) -> Response:
        picture = self._demo.table()
        return picture_response(None if picture is None else jpeg_of(picture))

    def _oled(self, request: Request) -> Response:
        png = io.BytesIO()
        self._demo.oled().save(png, "PNG")
        return Response(png.getvalue(), media_type="image/png")

    async def _press(self, request: Request) -> Response:
        fields = await read_fields(request)
        if (button := fields.get("button", int)) not in _BUTTONS:
            raise CompanionError(f"the buttons are {_BUTTONS[0]} to {_BUTTONS[-1]}")
        await run_in_threadpool(self._demo.press, button, bool(fields.optional("hold", bool)))
        return json_response({})
