"""Workbooks as a script saves them, in which a formula has no result."""

import io

from openpyxl import Workbook


def workbook(rows):
    """A cell may be a pair of its value and its number format."""
    book, output = Workbook(), io.BytesIO()
    for line, row in enumerate(rows, 1):
        for column, given in enumerate(row, 1):
            cell = book.active.cell(line, column, given[0] if isinstance(given, tuple) else given)
            if isinstance(given, tuple):
                cell.number_format = given[1]
    book.save(output)
    return output.getvalue()
