"""A collection's plain values as JSON, described in the OpenAPI document by their own type annotations."""

import json
from collections.abc import Callable
from dataclasses import asdict, is_dataclass
from functools import cache, wraps
from typing import Any, get_args, get_origin, get_type_hints

from fastapi import APIRouter, Response
from pydantic import create_model

from yomifuda.core.results import Hit


def plain(value: Any) -> Any:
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
            body = json.dumps(plain(function(**arguments)), default=str, allow_nan=False)
            return Response(body, media_type="application/json")

        model = _described(get_type_hints(function)["return"])
        router.add_api_route(path, endpoint, methods=[method], response_model=model)

    return register
