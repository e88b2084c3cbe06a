"""Reports read as plain words."""

from dataclasses import astuple

import pypdfium2


def words_of(report):
    """Every text of a report, in order."""

    def texts(value):
        if isinstance(value, str):
            yield value
        elif isinstance(value, tuple):
            for part in value:
                yield from texts(part)

    return list(texts(astuple(report)))


def page_texts(path):
    return [" ".join(page.get_textpage().get_text_range().split()) for page in pypdfium2.PdfDocument(path)]
