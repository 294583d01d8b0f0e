"""Bytes to text."""


def decoded(data: bytes) -> str:
    """By its byte-order mark, else as UTF-8, else as Windows-1252."""
    from bs4 import UnicodeDammit

    return (data and UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup) or ""
