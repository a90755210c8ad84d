"""Encrypted storage of the LTI private keys. The newest key signs, and the previous one stays published."""

from fitline.store.database import Database
from fitline.store.lti.tool_keys import delete_tool_keys, fetch_encrypted_pems, insert_tool_key


def read_tool_keys(database: Database) -> list[str]:
    """Return the decrypted PEMs, oldest first."""
    with database.begin_read() as connection:
        encrypted_pems = fetch_encrypted_pems(connection)
    return [database.cipher.decrypt(encrypted_pem) for encrypted_pem in encrypted_pems.values()]


def add_first_tool_key(database: Database, private_pem: str) -> list[str]:
    """Store the key unless a concurrent call stored one first. Return the stored keys."""
    with database.begin_write() as connection:
        insert_tool_key(connection, 1, database.cipher.encrypt(private_pem))
    return read_tool_keys(database)


def add_tool_key(database: Database, private_pem: str, keep_previous: bool) -> None:
    with database.begin_write() as connection:
        encrypted_pems = fetch_encrypted_pems(connection)
        generation = max(encrypted_pems, default=0) + 1
        if encrypted_pems and keep_previous:
            database.cipher.decrypt(encrypted_pems[generation - 1])  # raises if it has a different secret
        insert_tool_key(connection, generation, database.cipher.encrypt(private_pem))
        delete_tool_keys(connection, before_generation=generation - 1 if keep_previous else generation)
    database.truncate_wal()
