"""marshmallow schemas. Each validates request parameters and loads them into an options dataclass."""
