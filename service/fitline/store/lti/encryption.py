"""Encrypts LTI private keys under a secret that is stored outside the database and its backups."""

import base64
import secrets
from contextlib import suppress

lazy from cryptography import fernet
lazy from cryptography.hazmat.primitives.hashes import SHA256
lazy from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from fitline.errors import UnavailableError
from fitline.settings import MIN_SECRET_LENGTH, Settings
from fitline.store.filesystem import stage_secret_file

SECRET_FILE = "lti-secret"


class SecretError(UnavailableError):
    """The LTI secret is missing or wrong."""


class KeyCipher:
    """The secret is `FITLINE_LTI_SECRET` or, if that is unset, the content of `SECRET_FILE`."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._path = settings.data_path / SECRET_FILE

    def encrypt(self, private_pem: str) -> str:
        self.create_secret()
        if (secret := self._read_secret()) is None:
            raise SecretError(
                "With PostgreSQL, the LTI private key needs `FITLINE_LTI_SECRET`, with the same value on "
                "every replica. Generate one with `openssl rand -hex 32`, and store it apart from backups."
            )
        return _build_fernet(secret).encrypt(private_pem.encode()).decode()

    def decrypt(self, ciphertext: str) -> str:
        if secret := self._read_secret():
            with suppress(fernet.InvalidToken):
                return _build_fernet(secret).decrypt(ciphertext).decode()
        raise SecretError(
            f"The LTI private key cannot be decrypted: the secret is {'wrong' if secret else 'missing'}. "
            f"Set `FITLINE_LTI_SECRET` to the original secret, or copy the original `{SECRET_FILE}` file "
            "into `FITLINE_DATA_DIR`. If it is lost, `fitline lti rotate-key --revoke` replaces the key."
        )

    def create_secret(self) -> None:
        """Create the secret file for a SQLite database. With PostgreSQL, each replica's would differ."""
        if self._settings.database_url or self._read_secret():
            return
        with (
            stage_secret_file(self._path.parent, secrets.token_hex(32)) as temporary_path,
            suppress(FileExistsError),  # another process created it first
        ):
            self._path.hardlink_to(temporary_path)

    def _read_secret(self) -> bytes | None:
        if self._settings.lti_secret:
            return self._settings.lti_secret.encode().strip()
        if not self._path.exists():
            return None
        secret = self._path.read_bytes().strip()
        if len(secret) < MIN_SECRET_LENGTH:
            raise SecretError(
                f"The file `{SECRET_FILE}` in `FITLINE_DATA_DIR` has fewer than {MIN_SECRET_LENGTH} "
                "characters. Replace it with the original, or delete it."
            )
        return secret


def _build_fernet(secret: bytes) -> fernet.Fernet:
    key = HKDF(SHA256(), length=32, salt=None, info=b"fitline lti private key").derive(secret)
    return fernet.Fernet(base64.urlsafe_b64encode(key))
