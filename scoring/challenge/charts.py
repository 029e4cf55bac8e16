"""SVG charts. Each has a text alternative, prints its figures, and marks thin evidence by shape."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import NamedTuple

from scoring.challenge.analysis import Rate
from scoring.reports.tables import show

FEW_IN_A_CELL = 5
SHADES = ("#f3f6f9", "#fdeadc", "#f8c7a5", "#ee9a66", "#b93d0b")
_INK, _BLUE, _MUTED, _RULE = "#14283c", "#1f4e79", "#566270", "#d9dde2"
_RIGHT = "#d6e6f5"
_LINE, _LONGEST_NAME, _MARGIN = 24, 120, 12


class _Cell(NamedTuple):
    text: str
    fill: str
    is_small: bool = False


def shade_of(rate: Rate) -> int:
    """Return an index into SHADES: 0 for no failure, then one for each quarter of the failure rate."""
    return -(-4 * rate.failed // rate.judged) if rate.judged else 0


def is_sparse(rate: Rate) -> bool:
    """Return whether a heat map's cell has too few items. By design, it may have only one initial utterance."""
    return rate.judged < FEW_IN_A_CELL


def _rate_text(rate: Rate, decimal_mark: str) -> str:
    low, high = (show(bound, is_rate=True) for bound in rate.bounds)
    margin = f" [{low}–{high}]" if rate.bounds[0] is not None else ""
    return f"{show(rate.value, is_rate=True)}%{margin} ({rate.failed}/{rate.judged})".replace(".", decimal_mark)


def whisker(rate: Rate) -> str:
    """Draw the rate and its interval across the whole width of the enclosing element, at half its height."""
    if rate.value is None:
        return ""
    low, high = rate.bounds
    stroke = f'stroke="{_BLUE}" ' + (
        'stroke-width="1.5" stroke-dasharray="3 3"' if rate.is_thin else 'stroke-width="2.5"'
    )
    line = "" if low is None else f'<line x1="{low:.1%}" x2="{high:.1%}" y1="50%" y2="50%" {stroke}/>'
    fill = "#fff" if rate.is_thin else _BLUE
    return f'{line}<circle cx="{rate.value:.1%}" cy="50%" r="4.5" fill="{fill}" stroke="{_BLUE}" stroke-width="1.5"/>'


def rate_chart(title: str, legend: str, rows: Sequence[tuple[str, Rate]], decimal_mark: str) -> str:
    left, plot, top = _label_width(name for name, _ in rows), 360, 62
    bottom = top + _LINE * len(rows)
    parts = list(_axis(left, plot, top, bottom, ticks=4))
    for index, (name, rate) in enumerate(rows):
        y = top + _LINE * index
        parts += [
            _text(left - _MARGIN, y + 16, _shortened(name), "end"),
            *_plotted(rate, left, y, plot, _rate_text(rate, decimal_mark)),
        ]
    description = "; ".join(f"{name}: {_rate_text(rate, decimal_mark)}" for name, rate in rows if rate.judged)
    return _figure(title, legend, description, left + plot + 235, bottom, parts)


def profile_chart(title: str, legend: str, columns: Sequence[str], lines: Sequence[tuple[str, Sequence[Rate]]]) -> str:
    """Draw one small rate chart for each column, side by side."""
    left, plot, top = _label_width(name for name, _ in lines), 120, 76
    step, bottom = max(plot + 85, _label_width(columns)), top + _LINE * len(lines)
    parts = [
        _text(left - _MARGIN, top + _LINE * row + 16, _shortened(name), "end") for row, (name, _) in enumerate(lines)
    ]
    for column, name in enumerate(columns):
        x = left + step * column
        parts += [_text(x, top - 24, _shortened(name), "start"), *_axis(x, plot, top, bottom, ticks=2)]
        for row, (_, rates) in enumerate(lines):
            parts += _plotted(rates[column], x, top + _LINE * row, plot, _fraction(rates[column]))
    description = " ".join(_line_description(name, columns, rates) for name, rates in lines)
    return _figure(title, legend, description, left + step * len(columns), bottom, parts)


def heat_chart(title: str, legend: str, columns: Sequence[str], lines: Sequence[tuple[str, Sequence[Rate]]]) -> str:
    """Draw a heat map in which each cell reads failed/judged."""
    width = max([40, *(round(7.2 * len(_fraction(rate))) + 8 for _, rates in lines for rate in rates)])
    cells = [(name, [_heat_cell(rate) if rate.judged else None for rate in rates]) for name, rates in lines]
    description = " ".join(_line_description(name, columns, rates) for name, rates in lines)
    return _grid(title, legend, description, columns, cells, width)


def confusion_chart(title: str, legend: str, columns: Sequence[str], lines: Sequence[tuple[str, Sequence[int]]]) -> str:
    """Draw a confusion matrix whose first columns are in the order of its lines."""

    def cell(count: int, total: int, is_right: bool) -> _Cell:
        return _Cell(str(count), _RIGHT if is_right else SHADES[-(-4 * count // total)])

    cells = [
        (name, [cell(count, sum(counts), row == column) if count else None for column, count in enumerate(counts)])
        for row, (name, counts) in enumerate(lines)
    ]
    description = " ".join(
        f"{name}: {', '.join(f'{column} {count}' for column, count in zip(columns, counts, strict=True) if count)}."
        for name, counts in lines
    )
    return _grid(title, legend, description, columns, cells, 48)


def _grid(
    title: str,
    legend: str,
    description: str,
    columns: Sequence[str],
    lines: Sequence[tuple[str, Sequence[_Cell | None]]],
    width: int,
) -> str:
    left, top = _label_width(name for name, _ in lines), 30 + _label_width(columns)
    parts = [
        f'<g transform="translate({left + width * (index + 0.5) + 4} {top - 6}) rotate(-90)">'
        f"{_text(0, 0, _shortened(name), 'start')}</g>"
        for index, name in enumerate(columns)
    ]
    for row, (name, cells) in enumerate(lines):
        y = top + _LINE * row
        parts.append(_text(left - _MARGIN, y + 16, _shortened(name), "end"))
        parts += [_patch(cell, left + width * column, y, width - 2) for column, cell in enumerate(cells) if cell]
    return _figure(title, legend, description, left + width * len(columns) + _MARGIN, top + _LINE * len(lines), parts)


def _axis(left: float, width: float, top: float, bottom: float, ticks: int) -> Iterator[str]:
    for tick in range(ticks + 1):
        x = left + width * tick / ticks
        yield f'<line x1="{x:g}" x2="{x:g}" y1="{top}" y2="{bottom}" stroke="{_RULE}"/>'
        yield _text(x, top - 6, f"{tick / ticks:.0%}", "middle", _MUTED)


def _plotted(rate: Rate, x: float, y: float, width: float, figures: str) -> list[str]:
    plot = f'<svg x="{x}" y="{y}" width="{width}" height="{_LINE}" overflow="visible">{whisker(rate)}</svg>'
    return [plot, _text(x + width + _MARGIN, y + 16, figures if rate.judged else "–", "start", _MUTED)]


def _heat_cell(rate: Rate) -> _Cell:
    return _Cell(_fraction(rate), SHADES[shade_of(rate)], is_sparse(rate))


def _patch(cell: _Cell, x: float, y: float, width: float) -> str:
    inset = 4 * cell.is_small
    size = f'width="{width - 2 * inset}" height="{_LINE - 2 - 2 * inset}"'
    text = _text(x + width / 2, y + 15, cell.text, "middle", "#fff" if cell.fill == SHADES[-1] else _INK)
    return f'<rect x="{x + inset}" y="{y + inset}" {size} fill="{cell.fill}"/>{text}'


def _line_description(name: str, columns: Sequence[str], rates: Sequence[Rate]) -> str:
    cells = (f"{column} {_fraction(rate)}" for column, rate in zip(columns, rates, strict=True) if rate.judged)
    return f"{name}: {', '.join(cells)}."


def _figure(title: str, legend: str, description: str, width: float, bottom: float, parts: list[str]) -> str:
    width, height = round(max(width, 8.4 * len(title) + 2 * _MARGIN, 6.4 * len(legend) + 2 * _MARGIN)), bottom + 36
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 {width} {height}" width="{width}" '
            f'height="{height}" font-family="Helvetica, Arial, sans-serif" font-size="12">',
            f"<title>{_escaped(title)}</title><desc>{_escaped(description)}</desc>",
            '<rect width="100%" height="100%" fill="#fff"/>',
            f'<g font-size="14" font-weight="bold">{_text(_MARGIN, 24, title, "start")}</g>',
            *parts,
            _text(_MARGIN, bottom + 24, legend, "start", _MUTED),
            "</svg>\n",
        ]
    )


def _text(x: float, y: float, text: str, anchor: str, colour: str = _INK) -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}" fill="{colour}">{_escaped(text)}</text>'


def _fraction(rate: Rate) -> str:
    return f"{rate.failed}/{rate.judged}"


def _label_width(names: Iterable[str]) -> int:
    widths = (sum(9 if char.isupper() or char > "\u2e7f" else 6.6 for char in _shortened(name)) for name in names)
    return round(max(widths, default=0)) + 2 * _MARGIN


def _shortened(name: str) -> str:
    """Cut a long name in the middle, since long labels often differ at their end."""
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[-half:]}"


def _escaped(text: str) -> str:
    return escape("".join(character if character.isprintable() else " " for character in text))
