"""PAGE XML, with tables in Transkribus's dialect or the standard one; and ALTO, which is read as PAGE."""

from extraction.pipeline.inputs.formats.pagexml.reading import NotPageError, read_head, read_page

__all__ = ["NotPageError", "read_head", "read_page"]
