"""A per-process cache of the platforms' JSON Web Key Sets (JWKS)."""

import threading
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

from joserfc.errors import JoseError
from joserfc.jwk import RSAKey
from msgspec import Struct

from fitline.errors import FitlineError
from fitline.lti.protocol.http_client import PlatformHttpClient
from fitline.settings import Settings
from fitline.store.lti.platforms import Platform

# Bounds how long a key is trusted after its platform has revoked it.
TTL_SECONDS = 3_600
# The minimum delay after a fetch that did not find the requested `kid`. It rate-limits forged key ids.
REFETCH_DELAY_SECONDS = 10

type Jwk = dict[str, Any]


class _Jwks(Struct):
    keys: list[Jwk]


@dataclass
class _CacheEntry:
    keys: list[Jwk] = field(default_factory=list)
    expires_at: float = 0
    next_fetch_at: float = 0
    lock: threading.Lock = field(default_factory=threading.Lock)

    def find_key(self, kid: str | None) -> Jwk | None:
        matches = [key for key in self.keys if key.get("kty") == "RSA" and kid in (None, key.get("kid"))]
        return matches[0] if matches and monotonic() < self.expires_at else None


class JwksCache:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._entries: dict[str, _CacheEntry] = {}

    def get_key(self, platform: Platform, kid: str | None) -> RSAKey:
        entry = self._entries.setdefault(platform.keys_url, _CacheEntry())
        jwk = entry.find_key(kid) or self._fetch_key(platform, entry, kid)
        if jwk is None:
            detail = "The key of the `id_token`'s signature (`kid`) is not in the LMS's key set."
            raise FitlineError("forbidden", detail)
        try:
            return RSAKey.import_key(jwk)
        except JoseError, ValueError, TypeError:
            detail = "The LMS's key for the `id_token`'s signature is not a valid RSA key."
            raise FitlineError("forbidden", detail) from None

    def _fetch_key(self, platform: Platform, entry: _CacheEntry, kid: str | None) -> Jwk | None:
        with entry.lock:  # concurrent launches share one fetch
            if entry.find_key(kid) is None and monotonic() >= entry.next_fetch_at:
                try:
                    client = PlatformHttpClient(self._settings, platform.origins)
                    entry.keys = client.send_request("GET", platform.keys_url, {}).decode_json(_Jwks).keys
                    entry.expires_at = monotonic() + TTL_SECONDS
                finally:
                    if entry.find_key(kid) is None:
                        entry.next_fetch_at = monotonic() + REFETCH_DELAY_SECONDS
            return entry.find_key(kid)
