"""Copies of pictures and PDFs with their text filled black.

A copy is built from pixels alone, so whatever else the file held is left behind.

>>> Redactor().redact_file("letter.pdf", "redacted/letter.pdf")
"""

from mmtocnn.workflows.redact.redactor import Redactor

__all__ = ["Redactor"]
