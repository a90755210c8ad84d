"""Conditional reads and writes. An ETag is `VERSION-CACHEKEY`, and `If-Match` compares only the version."""

import hashlib

import msgspec
from msgspec import Struct

from fitline.analyses.analysis import RESULTS_VERSION
from fitline.errors import FitlineError
from fitline.store.datasets.records import DatasetRecord
from fitline.tables.dataset import Dataset

type DatasetRevision = DatasetRecord | Dataset


class ETagSet(Struct, frozen=True):
    """The value of `If-Match` or `If-None-Match`."""

    etags: frozenset[str] = frozenset()
    is_wildcard: bool = False

    def matches_version(self, dataset: DatasetRevision) -> bool:
        prefix = f"{_compute_version(dataset)}-"
        return self.is_wildcard or any(etag.startswith(prefix) for etag in self.etags)


class ConditionalWrite(Struct, frozen=True):
    """A request to change a dataset. An `ETagSet` is None if its header is absent."""

    dataset_id: str
    if_match: ETagSet | None
    if_none_match: ETagSet | None

    def validate_preconditions(self, record: DatasetRecord) -> None:
        _validate_if_match(self.if_match, record)
        if self.if_none_match and self.if_none_match.matches_version(record):
            detail = f"`If-None-Match` matches the dataset, which is at revision {record.revision}."
            raise FitlineError("precondition_failed", detail)


class ConditionalRead(Struct, frozen=True):
    """A request for the result of a dataset that `cache_key` identifies."""

    dataset_id: str
    cache_key: str
    if_match: ETagSet | None
    if_none_match: ETagSet | None

    def is_not_modified(self, record: DatasetRecord) -> bool:
        """Validate `If-Match`, and return whether the client already has the current result."""
        _validate_if_match(self.if_match, record)
        if (cached := self.if_none_match) is None:
            return False
        return cached.is_wildcard or compute_etag(record, self.cache_key) in cached.etags


class ReadResult[T](Struct, frozen=True):
    """The result of a `ConditionalRead`, and its revision. `value` is None if it is not modified."""

    record: DatasetRecord
    value: T | None = None


def compute_cache_key(*request: object) -> str:
    """Identify one of the results that a revision can give, in ETags and in the result cache."""
    return hashlib.sha256(msgspec.json.encode([RESULTS_VERSION, request], order="sorted")).hexdigest()[:32]


def compute_etag(dataset: DatasetRevision, cache_key: str) -> str:
    return f"{_compute_version(dataset)}-{cache_key}"


def _compute_version(dataset: DatasetRevision) -> str:
    """Revision numbers repeat after a restore, so the version includes the timestamp of the last write."""
    identity = msgspec.json.encode([dataset.id, dataset.revision, dataset.updated_at])
    return hashlib.sha256(identity).hexdigest()[:24]


def _validate_if_match(if_match: ETagSet | None, record: DatasetRecord) -> None:
    if if_match and not if_match.matches_version(record):
        detail = (
            f"`If-Match` has no current `ETag` of this dataset, which is at revision {record.revision}. "
            "Read the dataset again, and send the `ETag` of that response."
        )
        raise FitlineError("precondition_failed", detail)
