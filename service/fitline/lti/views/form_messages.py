"""Restates the API's errors and notes for the instructor's forms, which have labels, not field names."""

import re

_MISSING_LABEL = "“Values that mean missing”"
_FILE_OPTIONS = "header|header_line|delimiter|encoding|date_order|time_format"

# Whole phrases, since a bare name in backticks may be one of the instructor's own columns.
_REPLACEMENTS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"`\w+` is undefined in a variant", "This question has no answer in a variant"),
        (r"Use another `quantity`", "Remove it, or change the data"),
        (r"of `scenario\.r` \((\S+)\)\. Widen the ranges, or decrease `step`", r"of \1. Widen the ranges"),
        (r"`scenario\.([xy])\.step` .* Decrease it", r"The range of \1 is too narrow. Widen it"),
        (r"values of `scenario\.([xy])`", r"values of \1"),
        (r"with a custom `prompt`", "with your own prompt"),
        (r"their own `(?:at|row)`", "their own value"),
        (r"Applies to `causation` only if `randomized` is true", "Applies only if x was assigned at random"),
        (r"at most 0\.5, such as 0\.02 for 2%; got \S+", "at most 50."),
        (r"Required with `dataset`: .*", "Enter the number of rows for each learner."),
        (r"(?:Lower|Decrease) `n`", "Give each learner fewer rows"),
        (r"`n` \((\d+)\) equals", r"The number of rows for each learner (\1) equals"),
        (r"Increase `decimals` or `significant_digits`", "Ask for more decimal places"),
        (r"Shorten the `story` or its `prompt`", "Shorten the story or its prompt"),
        (r"`variants`: Must", "The number of variants must"),
        (r"`FITLINE_MAX_WORK_SECONDS`", "the server's limit"),
        (r"Set `missing=([^`]+)` to drop .*", rf"To drop such rows, enter \1 under {_MISSING_LABEL}."),
        (r"list it in `missing`", f"enter it under {_MISSING_LABEL}"),
        (r"Set `decimal_mark` to point or comma", "Select the decimal mark, and upload the file again"),
        (r"Set `sheet` to", "Fill in “Sheet”, and upload the file again, to"),
        (r"to the one to read", "to choose one"),
        (r"`sheet` applies", "“Sheet” applies"),
        (r"If that encoding is wrong, set `encoding`", "If that encoding is wrong, save the file as UTF-8"),
        (r", or give its `encoding`", ""),
        # The form has no control for these options, so the instructor corrects the file.
        (
            rf"(?<=\. )[^.]*[Ss]et `(?:{_FILE_OPTIONS})[`=].*",
            "Upload a spreadsheet with one table, whose first row holds the column names.",
        ),
    )
]


def restate_for_form(message: str) -> str:
    for pattern, replacement in _REPLACEMENTS:
        message = pattern.sub(replacement, message)
    return message
