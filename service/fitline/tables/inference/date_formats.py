"""The date and time formats that are recognized, as regular expressions."""

import re

ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}(?:-|$)")

_MONTH_NAMES = (
    "jan january januar jän jänner janv janvier ene enero",
    "feb february februar févr février febrero",
    "mar march mär märz mrz mars marzo",
    "apr april avr avril abr abril",
    "may mai mayo",
    "jun june juni juin junio",
    "jul july juli juil juillet julio",
    "aug august août ago agosto",
    "sep sept september septembre septiembre",
    "oct october okt oktober octobre octubre",
    "nov november novembre noviembre",
    "dec december dez dezember déc décembre dic diciembre",
)
MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
# Hours east of UTC. CST, IST and BST each name several zones, so they are omitted.
ZONE_HOURS = {"z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9, "aest": 10}
ZONE_HOURS |= {"aedt": 11, "est": -5, "edt": -4, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}

_FRACTION = r"(?P<fraction>\d{1,6})\d*"
_TIME = rf"""(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]{_FRACTION})?)?
    |(?=\s?[ap]))\s?(?:(?P<meridiem>[ap])\.?m\.?)?\s?(?P<zone>{"|".join(ZONE_HOURS)})?"""
_OFFSET = r"(?:(?P<offset_sign>[-+−])(?P<offset_hour>\d\d?)(?::?(?P<offset_minute>\d\d))?(?:\s(?:utc|gmt))?)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s)?"
_MONTH_NAME = rf"(?P<month_name>{'|'.join(MONTHS)})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_DATE_FORMATS = (
    r"(?P<year>\d{4})(?P<separator>[-/.])(?P<month>\d\d?)(?P=separator)(?P<day>\d\d?)",
    r"(?P<year>\d{4})年(?P<month>\d\d?)月(?P<day>\d\d?)日",
    rf"(?P<day>\d\d?)(?P<ambiguous>[-/.])\s?(?P<month>\d\d?)(?P=ambiguous)\s?{_YEAR}",
    rf"{_DAY}(?:[-/\s]|\sde\s|\sof\s)?{_MONTH_NAME}(?:[-/]|,?\s|\sde\s)?{_YEAR}",
    rf"{_MONTH_NAME}[-/\s]{_DAY}(?:[-/,]|,?\s){_YEAR}",
    rf"(?P<year>\d{{4}})[-/\s]{_MONTH_NAME}[-/\s]{_DAY}",
)
_FORMATS = (
    *(rf"{_WEEKDAY}{date}(?:(?:t|,?\s+|\sat\s){_TIME}{_OFFSET})?" for date in _DATE_FORMATS),
    r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)t(?P<hour>\d\d)(?P<minute>\d\d)(?P<second>\d\d)z?",
    rf"{_WEEKDAY}{_MONTH_NAME}\s+{_DAY}\s{_TIME}\s(?P<year>\d{{4}})",
    rf"{_MONTH_NAME}[-/\s](?P<year>\d{{4}})",
    r"(?P<year>\d{4})(?P<year_month>[-/m])(?P<month>\d\d)",
    r"(?P<month>\d\d?)(?P<year_month>/)(?P<year>\d{4})",
    r"(?P<year>\d{4})[-\s:/]?q(?P<quarter>\d)",
    r"q(?P<quarter>\d)[-\s/]?(?P<year>\d{4})",
    r"(?P<quarter>\d)q[-\s]?(?P<year>\d{4})",
    # Elapsed times, whose first field has no upper bound. A short time counts hours or minutes.
    rf"(?P<minus>-)?(?P<hour>\d{{1,6}})(?P<elapsed>:)(?P<minute>\d\d):(?P<second>\d\d)(?:[.,]{_FRACTION})?",
    rf"(?P<hour>\d{{1,3}})(?P<short>(?P<elapsed>:))(?P<minute>\d\d)(?:\.{_FRACTION})?",
    _TIME,
)
_REGEXES = [re.compile(regex.replace(r"\d", "[0-9]"), re.VERBOSE | re.IGNORECASE) for regex in _FORMATS]
_MAX_LENGTH = 64
# One test that spares a plain number, or a cell such as `$5`, a test of every format.
_NOT_A_TIMESTAMP = re.compile(r"[^\w-]|-?[0-9]*[.,]?[0-9]*$")


def match_timestamp(text: str) -> re.Match[str] | None:
    """Match the format alone, so `2026-02-31` matches. The group `ambiguous` means day or month first."""
    if len(text) > _MAX_LENGTH or _NOT_A_TIMESTAMP.match(text):
        return None
    return next(filter(None, (regex.fullmatch(text) for regex in _REGEXES)), None)
