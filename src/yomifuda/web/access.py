"""Who is asking: the owner, or one reader through their own link."""

import secrets
from typing import Annotated, NamedTuple

from fastapi import Depends, HTTPException, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from yomifuda.collection import Collection
from yomifuda.messages import Message
from yomifuda.web.workspace import Workspace

_bearer = HTTPBearer(auto_error=False, description="The server's access token, or a reader's own.")


class Visitor(NamedTuple):
    reader: str | None  # None for the owner


def _workspace(request: Request) -> Workspace:
    workspace: Workspace = request.app.state.workspace
    return workspace


def _visitor(
    request: Request, credentials: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> Visitor:
    owner_token, given = request.app.state.token, credentials.credentials if credentials else ""
    if secrets.compare_digest(given.encode(), (owner_token or "").encode()):
        return Visitor(None)
    collection = _workspace(request).collection
    if given and collection is not None and (reader := collection.reader_with_token(given)):
        return Visitor(reader)
    raise HTTPException(401, Message("web.bad_link"), {"WWW-Authenticate": "Bearer"})


Anyone = Annotated[Visitor, Depends(_visitor)]


def _owners_workspace(request: Request, visitor: Anyone) -> Workspace:
    if visitor.reader is not None:
        raise HTTPException(403, Message("web.owner_only"))
    return _workspace(request)


def _collection(request: Request, visitor: Anyone) -> Collection:
    if (collection := _workspace(request).collection) is None:
        raise HTTPException(409, Message("web.no_collection"))
    return collection if visitor.reader is None else collection.for_readers()


OwnersWorkspace = Annotated[Workspace, Depends(_owners_workspace)]
Readable = Annotated[Collection, Depends(_collection)]


def _editable(workspace: OwnersWorkspace, collection: Readable) -> Collection:
    return collection


def _reader(
    visitor: Anyone,
    reader: Annotated[str | None, Query(description="Implied by a reader's own token.")] = None,
) -> str | None:
    if visitor.reader is not None and reader not in (None, visitor.reader):
        raise HTTPException(403, Message("web.own_answers_only"))
    return visitor.reader or reader


MaybeReader = Annotated[str | None, Depends(_reader)]


def _named_reader(reader: MaybeReader) -> str:
    if reader is None:
        raise HTTPException(400, Message("web.no_reader"))
    return reader


Editable = Annotated[Collection, Depends(_editable)]
Reader = Annotated[str, Depends(_named_reader)]
