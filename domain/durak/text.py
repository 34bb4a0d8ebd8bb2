"""The one place where a user's bytes become text.

The standard library tells UTF-8, UTF-16 and UTF-32 apart, with or without a byte-order mark.
"""

import json


def encoding_of(start: bytes) -> str:
    """From the first four bytes, for a stream that is too long to decode at once."""
    return json.detect_encoding(start)


def decode_text(content: bytes, errors: str = "strict") -> str:
    return content.decode(encoding_of(content), errors)
