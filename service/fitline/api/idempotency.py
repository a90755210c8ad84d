"""The Idempotency-Key header."""

import hashlib

import msgspec

from fitline.api.context import RequestContext
from fitline.errors import FitlineError
from fitline.store.idempotency import IdempotencyKey

IDEMPOTENCY_HEADER = {
    "Idempotency-Key": "Repeating a request with the same key within a day returns the first response."
}

_MAX_KEY_LENGTH = 255


def read_idempotency_key(context: RequestContext) -> IdempotencyKey | None:
    """Return None without the header."""
    key = context.request.environ.get("HTTP_IDEMPOTENCY_KEY")
    if key is None:
        return None
    if not (0 < len(key) <= _MAX_KEY_LENGTH and key.isascii() and key.isprintable()):
        detail = f"`Idempotency-Key` must be 1 to {_MAX_KEY_LENGTH} ASCII characters, such as a UUID."
        raise FitlineError("invalid_input", detail, "Idempotency-Key")
    return IdempotencyKey(context.workspace_id, key, _compute_fingerprint(context))


def _compute_fingerprint(context: RequestContext) -> str:
    request = context.request
    digest = hashlib.sha256(
        msgspec.json.encode([request.path, request.args.to_dict(flat=False)], order="sorted")
    )
    if context.is_multipart and "file" in request.files:
        # A client generates a new boundary for each request, so only the parts can be compared.
        file = request.files["file"].stream
        file.seek(0)
        digest.update(msgspec.json.encode(request.form.to_dict(flat=False), order="sorted"))
        digest.update(file.read())
    else:
        digest.update(context.read_body())
    return digest.hexdigest()
