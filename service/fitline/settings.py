"""Settings, read from environment variables: `data_dir` is FITLINE_DATA_DIR."""

import os
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import unquote, urlsplit

import msgspec
from msgspec import Meta, Struct

from fitline.limits import Limits

ENVIRONMENT_PREFIX = "FITLINE_"
MIN_SECRET_LENGTH = 32

_ORIGIN_PATTERN = r"https?://[\w.:\[\]-]+"
type HttpUrl = Annotated[str, Meta(pattern=rf"^{_ORIGIN_PATTERN}(/[\w./~%-]*)?$")]


class Settings(Struct, frozen=True, kw_only=True):
    data_dir: str = "~/.local/share/fitline"
    database_url: str | None = None
    require_key: bool = False
    # The external URL of the service, including any path prefix. LTI is disabled without it.
    public_url: HttpUrl | None = None
    # Encrypts the LTI private key. With SQLite, the default is a generated file in `data_dir`.
    lti_secret: Annotated[str, Meta(min_length=MIN_SECRET_LENGTH)] | None = None
    # For tests: allows LTI to use plain HTTP with loopback hosts.
    lti_allow_loopback_http: bool = False
    # The path prefix behind a reverse proxy. Defaults to the path of `public_url`.
    path_prefix: Annotated[str, Meta(pattern=r"^(/[\w.~-]+)*/?$")] | None = None
    # The comma-separated origins allowed by CORS, or `*`.
    cors_origins: (
        Annotated[str, Meta(pattern=rf"^(\*|{_ORIGIN_PATTERN}/?( *, *{_ORIGIN_PATTERN}/?)*)$")] | None
    ) = None
    access_log: bool = True
    limits: Limits = Limits()

    @property
    def data_path(self) -> Path:
        return Path(self.data_dir).expanduser()

    @property
    def prefix(self) -> str:
        return (self.path_prefix or unquote(urlsplit(self.public_url or "").path)).rstrip("/")

    @property
    def origins(self) -> set[str]:
        return {origin.strip(" /").lower() for origin in (self.cors_origins or "").split(",") if origin}


SETTING_NAMES = sorted({*Settings.__struct_fields__, *Limits.__struct_fields__} - {"limits"})


def load_settings(environment: Mapping[str, str] = os.environ) -> Settings:
    values: dict[str, Any] = {
        name.removeprefix(ENVIRONMENT_PREFIX).lower(): value
        for name, value in environment.items()
        if name.startswith(ENVIRONMENT_PREFIX) and value
    }
    # Only likely typos are rejected, because other tools set variables such as FITLINE_PORT.
    for name in values.keys() - set(SETTING_NAMES):
        if matches := get_close_matches(name, SETTING_NAMES, n=1, cutoff=0.85):
            variable, suggestion = _to_variable_name(name), _to_variable_name(matches[0])
            raise ValueError(f"Unknown setting {variable}. Did you mean {suggestion}?")
    try:
        return msgspec.convert(values | {"limits": values}, Settings, strict=False)
    except msgspec.ValidationError as error:
        message, _, path = str(error).partition(" - at ")
        variable = _to_variable_name(path.strip("`").rpartition(".")[2])
        raise ValueError(f"{variable}: {message}.") from None


def _to_variable_name(setting_name: str) -> str:
    return ENVIRONMENT_PREFIX + setting_name.upper()
