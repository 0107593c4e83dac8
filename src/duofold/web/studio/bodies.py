"""The bodies of the page's requests, within their limits."""

from collections.abc import AsyncIterator

from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request

from duofold.errors import DuofoldError
from duofold.media.scene_file import LARGEST_FILE


async def chunks(request: Request, limit: int, what: str) -> AsyncIterator[bytes]:
    too_large = HTTPException(413, f"{what} is over the studio's limit of {limit / 10**6:,.0f} MB")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    async for chunk in request.stream():
        if (limit := limit - len(chunk)) < 0:
            raise too_large
        yield chunk


async def parsed[Model: BaseModel](request: Request, model: type[Model]) -> Model:
    return validated(model, b"".join([chunk async for chunk in chunks(request, LARGEST_FILE, "the change")]))


def validated[Model: BaseModel](model: type[Model], json: str | bytes) -> Model:
    try:
        return model.model_validate_json(json)
    except ValidationError as error:
        problem = error.errors()[0]
        raise DuofoldError(f"the request is malformed: {'.'.join(map(str, problem['loc']))} {problem['msg']}") from None
