"""The one text stack: unpacking, decoding, cells, numbers and workbooks."""
