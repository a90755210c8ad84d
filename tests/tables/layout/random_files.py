"""Generate random tables, and write them in random layouts."""

from datetime import date, timedelta

NAMES = ["mass", "height", "Temp", "flow_rate", "dose", "Q1", "wind speed", "price (USD)", "t", "count"]
LABELS = ["Alba", "Brea", "Coro", "Duna Nova", "Elma", "Faro 4 Door", "Max", "Summer", "SD", "Total Recall"]
PREAMBLES = [
    ["Annual report"],
    ["Readings from the hill site, second series"],
    ["# station 12", "# exported 2026-03-01, by hand", "#"],
    ["% model output", "%"],
    ["Operator:{d}Lab 3", "Exported:{d}2026-03-01"],
    ["Device{d}Rig", "Rate{d}100", "Gain{d}2", ""],
    ["Results", "", "Series 2 of 3", ""],
]
FOOTERS = [["Source: our lab"], ["", "Note: values are provisional and may be revised later"], ["# end"]]
STYLES = [",", ";", "\t", "|", "aligned", "spaces"]


def generate_table(random):
    """Columns by name. Each cell is a float, an ISO date, a text or None."""
    row_count = random.choice([3, 4, 5, 8, 20, 140])
    column_types = random.choices(
        ["integer", "decimal", "year", "date"], [3, 4, 1, 1], k=random.randint(2, 5)
    )
    if random.random() < 0.5:
        column_types.insert(random.choice([0, 0, len(column_types)]), "text")
    names = random.sample(NAMES, len(column_types))
    if (
        column_types[0] == "text"
        and set(column_types[1:]) <= {"integer", "decimal"}
        and random.random() < 0.3
    ):
        names[1:] = map(str, range(2019, 2018 + len(column_types)))
    table = {
        name: _generate_column(random, column_type, row_count)
        for name, column_type in zip(names, column_types, strict=True)
    }
    if random.random() < 0.4:
        column = table[
            names[
                column_types.index("text") - 1
                if "text" in column_types
                else random.randrange(len(column_types))
            ]
        ]
        column[random.randrange(row_count)] = None
    return table


def _generate_column(random, column_type, row_count):
    limit = random.choice([9, 99, 5000])
    generate_cell = {
        "integer": lambda row: float(random.randint(1, limit)),
        "decimal": lambda row: round(random.uniform(-limit / 9, limit), 2),
        "year": lambda row: 1880.0 + row,
        "date": lambda row: str(date(2026, 1, 1) + timedelta(7 * row)),
        "text": lambda row: random.choice(LABELS),
    }[column_type]
    return [generate_cell(row) for row in range(row_count)]


def write_file(random, table):
    """The file's text, and the line number of its header."""
    style = random.choice(STYLES)
    missing_mark = "NA" if style == "spaces" else random.choice(["", "NA"])
    rows = [[_format_cell(cell, missing_mark) for cell in row] for row in zip(*table.values(), strict=True)]
    header = list(table)
    if random.random() < 0.15:
        rows.insert(0, [f"({random.choice(['kg', 'm', 'furlongs'])})" for _ in header])
    elif random.random() < 0.1:
        rows.insert(random.randint(2, len(rows)), header)
    lines = _format_rows(random, [header, *rows], style)
    if random.random() < 0.2:
        lines.insert(random.randint(1, len(lines)), "")
    delimiter = style if len(style) == 1 else " "
    preamble = (
        [line.format(d=delimiter) for line in random.choice(PREAMBLES)] if random.random() < 0.5 else []
    )
    footer = random.choice(FOOTERS) if random.random() < 0.25 else []
    return random.choice(["\n", "\r\n"]).join([*preamble, *lines, *footer, ""]), len(preamble) + 1


def _format_cell(cell, missing_mark):
    return missing_mark if cell is None else f"{cell:g}" if isinstance(cell, float) else cell


def _format_rows(random, rows, style):
    if style == "aligned":
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        justify, gap = random.choice([str.ljust, str.rjust]), " " * random.randint(2, 4)
        return [gap.join(map(justify, row, widths, strict=True)) for row in rows]
    if style == "spaces":
        return [" ".join(f'"{cell}"' if " " in cell else cell for cell in row) for row in rows]
    if random.random() < 0.2:
        rows = [[f'"{cell}"' for cell in row] for row in rows]
    header_end, row_end = random.choices([("", ""), ("", style), (style, style)], [6, 1, 1])[0]
    return [style.join(rows[0]) + header_end, *(style.join(row) + row_end for row in rows[1:])]
