"""The headers of conditional requests: `If-Match`, `If-None-Match` and `ETag`."""

from flask import Request, Response
from msgspec import Struct
from werkzeug.http import parse_etags

from fitline.api.responses import build_response
from fitline.services.preconditions import (
    ConditionalRead,
    ConditionalWrite,
    DatasetRevision,
    ETagSet,
    ReadResult,
    compute_cache_key,
    compute_etag,
)
from fitline.tables.dataset import Dataset

IF_MATCH = {"If-Match": "An `ETag` of this dataset. If the dataset has changed since, the status is 412."}
IF_NONE_MATCH = {"If-None-Match": "The `ETag` of an earlier response. If it is current, the status is 304."}
REVISION_HEADERS = {
    "ETag": "For `If-Match` and `If-None-Match`.",
    "Dataset-Revision": "The revision that the response describes.",
}


def parse_conditional_write(request: Request, dataset_id: str) -> ConditionalWrite:
    return ConditionalWrite(
        dataset_id, _parse_etag_set(request, "HTTP_IF_MATCH"), _parse_etag_set(request, "HTTP_IF_NONE_MATCH")
    )


def parse_conditional_read(request: Request, dataset_id: str, *key_parts: object) -> ConditionalRead:
    """`key_parts` distinguish this result from the dataset's other results. A POST never gets a 304."""
    return ConditionalRead(
        dataset_id,
        compute_cache_key(dataset_id, *key_parts),
        _parse_etag_set(request, "HTTP_IF_MATCH"),
        None if request.method == "POST" else _parse_etag_set(request, "HTTP_IF_NONE_MATCH"),
    )


def build_conditional_response[T: Struct](read: ConditionalRead, result: ReadResult[T]) -> Response:
    response = Response(status=304) if result.value is None else build_response(result.value)
    return _set_etag_headers(response, result.record, read.cache_key)


def build_dataset_response(dataset: Dataset, status: int = 200) -> Response:
    return _set_etag_headers(build_response(dataset, status), dataset, compute_cache_key(dataset.id))


def _set_etag_headers(response: Response, dataset: DatasetRevision, cache_key: str) -> Response:
    headers = response.headers
    headers.add("ETag", f'"{compute_etag(dataset, cache_key)}"')
    headers.add("Dataset-Revision", str(dataset.revision))
    headers.add("Cache-Control", "private, no-cache")
    return response


def _parse_etag_set(request: Request, environ_key: str) -> ETagSet | None:
    """Weak ETags count too, because a proxy that compresses a response weakens its ETag."""
    if (header := request.environ.get(environ_key)) is None:
        return None
    etags = parse_etags(header)
    # Werkzeug parses the empty ETag `""` as None.
    return ETagSet(frozenset(filter(None, etags.as_set(include_weak=True))), etags.star_tag)
