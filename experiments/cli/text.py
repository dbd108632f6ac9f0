"""Users' text stays text, in a terminal and in a spreadsheet."""

FORMULA_MARKS = ("=", "+", "-", "@")


def visible(text: str) -> str:
    """The text with its control characters escaped, so that a terminal shows them and does not obey them."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def spreadsheet_cell(text: str) -> str:
    """The text for a CSV file, where a spreadsheet will not take it for a formula."""
    text = visible(text)
    return "'" + text if text.lstrip().startswith(FORMULA_MARKS) else text
