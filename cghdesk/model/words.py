"""Numbers of things, in English."""


def counted(number: int, noun: str) -> str:
    """1 sample, 1,200 samples."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
