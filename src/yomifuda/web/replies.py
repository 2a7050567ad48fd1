"""Results and errors as JSON, in the visitor's language. Type annotations describe them for OpenAPI."""

import json
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, is_dataclass
from functools import cache, wraps
from typing import Any, get_args, get_origin, get_type_hints

from fastapi import APIRouter, Response
from fastapi.exceptions import RequestValidationError
from pydantic import create_model
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import Receive, Scope, Send

from yomifuda.core.errors import StoreError, YomifudaError
from yomifuda.core.results import Hit
from yomifuda.files.source import os_cause
from yomifuda.messages import LANGUAGES, Message, translated

# Browsers list languages in order of preference.
_LANGUAGE = re.compile(rf"(?:^|,)\s*({'|'.join(LANGUAGES)})\b")
_SCALARS = frozenset({str, int, bool, type(None)})  # most of a reply, so they are tried first


def accepted_language(headers: Headers) -> str:
    accepted = _LANGUAGE.search(headers.get("accept-language", "").lower())
    return accepted[1] if accepted else "en"


class Reply(Response):
    """JSON whose messages are worded as it is sent, in the language that the request accepts."""

    def __init__(self, content: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(status_code=status)
        self._content, self._extra_headers = content, headers

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        body = json.dumps(_worded(self._content, accepted_language(Headers(scope=scope))), default=str)
        await Response(body, self.status_code, self._extra_headers, "application/json")(scope, receive, send)


def _worded(value: Any, language: str) -> Any:
    if type(value) in _SCALARS:
        return value
    if isinstance(value, Message):
        return translated(value, language, on_page=True)
    if isinstance(value, dict):
        return {name: _worded(member, language) for name, member in value.items()}
    if isinstance(value, list | tuple):
        return [_worded(member, language) for member in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value  # JSON has no NaN


def error_reply(error: Exception) -> Reply:
    """`detail` is for people; `code` and `parameters` are for programs."""
    headers = None
    if isinstance(error, YomifudaError):
        status, message = 409 if isinstance(error, StoreError) else 400, error.message
        status = 403 if message.code == "collection.not_shared" else status
    elif isinstance(error, HTTPException):
        status, headers, detail = error.status_code, error.headers, error.detail
        message = detail if isinstance(detail, Message) else Message("web.not_served")
    elif isinstance(error, RequestValidationError):
        faults = list(map(_fault, error.errors()))
        status, message = 422, Message("web.bad_request", faults=faults[:5])
    elif isinstance(error, OSError):
        status, message = 507, Message("web.system_error", reason=os_cause(error))
    else:
        status, message = 400, Message("web.not_served")
    return Reply({"detail": message, "code": message.code, "parameters": message.parameters}, status, headers)


def _fault(error: Mapping[str, Any]) -> Message:
    """Pydantic explains only in English."""
    if error["type"] == "string_too_long":
        return Message("web.long_parameter", most=error["ctx"]["max_length"])
    return Message("web.bad_parameter", name=error["loc"][-1])


def plain(value: Any) -> Any:
    if type(value) in _SCALARS or type(value) is float:
        return value
    if isinstance(value, Hit):
        return value.as_dict()
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    if hasattr(value, "_asdict"):
        return {name: plain(member) for name, member in value._asdict().items()}
    return list(map(plain, value)) if isinstance(value, list) else value


@cache
def _described(annotation: Any) -> Any:
    """Pydantic would describe a named tuple as an array; `plain` makes an object of it."""
    if annotation is Hit:
        members = {name: kind for name, kind in get_type_hints(Hit).items() if not name.startswith("_")}
        members |= {"snippet": str, "highlights": list[tuple[int, int]]}
    elif hasattr(annotation, "_fields"):
        members = get_type_hints(annotation)
    else:
        return list[_described(get_args(annotation)[0])] if get_origin(annotation) is list else annotation  # type: ignore[misc]
    fields: dict[str, Any] = {name: (_described(kind), ...) for name, kind in members.items()}
    return create_model(annotation.__name__, **fields)


def route(router: APIRouter, method: str, path: str) -> Callable[[Callable[..., Any]], None]:
    """Like the router's own decorators. The reply is not validated again, and may hold any text."""

    def register(function: Callable[..., Any]) -> None:
        @wraps(function)
        def endpoint(**arguments: Any) -> Response:
            return Reply(plain(function(**arguments)))

        model = _described(get_type_hints(function)["return"])
        router.add_api_route(path, endpoint, methods=[method], response_model=model)

    return register
