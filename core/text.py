"""Users' text: reading it from files as editors and spreadsheets save it, and cutting it short."""

import math

from core.errors import DicestatError

WINDOWS_1252 = "cp1252"
# Only the wide encodings have many zero bytes. Offered one for a short Western file, the library
# takes it for Chinese.
_NARROW = ["utf_8", "utf_16", WINDOWS_1252]
_WIDE = ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]
# Two returns come from writing Windows line ends through a Windows text file.
_LINE_ENDS = ("\r\r\n", "\r\n", "\r", "\x85", "\u2028", "\u2029")
_DOS_END_OF_FILE = "\x1a"
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook, a document or an archive",
    b"\xd0\xcf\x11\xe0": "a workbook or a document",
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text",
}


def decode(data: bytes) -> str:
    """The text, with Unix line ends. No byte is replaced or skipped."""
    return text_and_encoding(data)[0]


def text_and_encoding(data: bytes) -> tuple[str, str]:
    from charset_normalizer import from_bytes  # slow to load, and most commands read no file

    for signature, kind in _NOT_TEXT.items():
        if data.startswith(signature):
            raise DicestatError(f"This file is {kind}, not plain text. Save it as CSV or text.")
    # A table is not prose. With a sample of one byte and no threshold, what counts is whether the
    # bytes are valid, and not how the text looks: by its looks, UTF-8's `€20` is `â‚¬20`.
    is_wide = data.count(0) > len(data) / 20
    found = from_bytes(
        data,
        cp_isolation=_WIDE if is_wide else _NARROW,
        steps=1,
        chunk_size=512 if is_wide else 1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if found is None or "\0" in str(found):
        raise DicestatError("This file is not plain text, or is damaged. Save it as UTF-8 text.")
    text = str(found).lstrip("\ufeff").removesuffix(_DOS_END_OF_FILE)
    return with_unix_line_ends(text), found.encoding


def with_unix_line_ends(text: str) -> str:
    for end in _LINE_ENDS:
        text = text.replace(end, "\n")
    return text


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
