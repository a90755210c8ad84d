"""Verifies a launch's `id_token`: signature, issuer, audience, timestamps, nonce and deployment."""

import time
from contextlib import suppress

import msgspec
from joserfc import jws
from joserfc.errors import JoseError

from fitline.errors import FitlineError
from fitline.lti.protocol.claims import LaunchClaims
from fitline.lti.protocol.jwks_cache import JwksCache
from fitline.lti.protocol.tool_keys import ALGORITHM
from fitline.store.lti.platforms import Platform

MAX_CLOCK_SKEW_SECONDS = 60

_JWS_REGISTRY = jws.JWSRegistry(algorithms=[ALGORITHM], strict_check_header=False)


def verify_id_token(token: str, platform: Platform, nonce: str, jwks_cache: JwksCache) -> LaunchClaims:
    try:
        claims = msgspec.json.decode(_verify_signature(token, platform, jwks_cache), type=LaunchClaims)
    except ValueError as error:
        raise FitlineError("forbidden", f"The `id_token` is not a valid LTI 1.3 message: {error}.") from None
    if detail := _find_claim_error(claims, platform, nonce):
        raise FitlineError("forbidden", detail)
    return claims


def _verify_signature(token: str, platform: Platform, jwks_cache: JwksCache) -> bytes:
    """Return the token's payload."""
    with suppress(JoseError, ValueError, TypeError):
        signature = jws.extract_compact(token.encode(), registry=_JWS_REGISTRY)
        _JWS_REGISTRY.check_header(signature.headers())
        key = jwks_cache.get_key(platform, signature.headers().get("kid"))
        if jws.validate_compact(signature, key, registry=_JWS_REGISTRY):
            return signature.payload
    raise FitlineError("forbidden", f"The `id_token` has no valid {ALGORITHM} signature from the LMS.")


def _find_claim_error(claims: LaunchClaims, platform: Platform, nonce: str) -> str | None:
    audiences, now = [claims.aud] if isinstance(claims.aud, str) else claims.aud, time.time()
    clock_hint = f"The clocks of the LMS and Fitline may differ by at most {MAX_CLOCK_SKEW_SECONDS} seconds."
    if claims.iss != platform.issuer:
        return f"The `id_token`'s issuer is `{claims.iss}`, but the login was for `{platform.issuer}`."
    if platform.client_id not in audiences:
        return f"The `id_token`'s audience (`aud`) is not Fitline's client id, `{platform.client_id}`."
    if claims.azp != platform.client_id and (claims.azp is not None or len(audiences) > 1):
        return (
            f"The `id_token`'s authorized party (`azp`) is not Fitline's client id, `{platform.client_id}`."
        )
    if claims.exp < now - MAX_CLOCK_SKEW_SECONDS:
        return f"The `id_token` has expired (`exp`). {clock_hint}"
    if max(claims.iat, claims.nbf) > now + MAX_CLOCK_SKEW_SECONDS:
        return f"The `id_token`'s `iat` or `nbf` is in the future. {clock_hint}"
    if claims.nonce != nonce:
        return "The `id_token`'s `nonce` does not match the login's. A launch is valid only once."
    if platform.deployments is not None and claims.deployment_id not in platform.deployments:
        return (
            f"The deployment `{claims.deployment_id}` is not registered. "
            "Fitline's operator can add it with `fitline lti allow`."
        )
    if not claims.is_deep_linking and claims.resource_link is None:
        return "The `id_token` is not a valid LTI 1.3 message: it has no `resource_link` claim."
    return None
