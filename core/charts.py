"""Line and bar charts as SVG, drawn on the server: see `{% line_chart %}` and `{% bar_chart %}`."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

# The plot area inside the view box of core/_line_chart.html.
LEFT, RIGHT, TOP, BOTTOM = 56, 608, 14, 232
_MAX_X_LABELS = 7

Points = Sequence[tuple[Any, float]]


def _ticks(highest: float) -> list[float]:
    """Round values from zero to at least `highest`."""
    rough = (highest or 1) / 4
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [step * index for index in range(math.ceil((highest or 1) / step - 1e-9) + 1)]


def _label(value: float, unit: str = "") -> str:
    return f"{round(value, 2):,g}{unit}" if value < 1e5 else f"{value:,.0f}{unit}"


def line_layout(series: Mapping[str, Points], unit: str) -> dict[str, Any]:
    """Coordinates for the template. The x values are all numbers, or all labels that sort."""
    xs = sorted({x for points in series.values() for x, _y in points})
    if not xs:
        return {"lines": []}
    y_ticks = _ticks(max(y for points in series.values() for _x, y in points))
    if isinstance(xs[0], int | float):
        x_ticks = _ticks(xs[-1])
        share = {x: x / x_ticks[-1] for x in (*xs, *x_ticks)}
        x_labels = {x: _label(x) for x in x_ticks}
    else:
        share = {x: (index + 0.5) / len(xs) for index, x in enumerate(xs)}
        x_labels = {x: str(x) for x in xs[:: math.ceil(len(xs) / _MAX_X_LABELS)]}

    def across(x: Any) -> str:
        return f"{LEFT + share[x] * (RIGHT - LEFT):.1f}"

    def down(y: float) -> str:
        return f"{BOTTOM - y / y_ticks[-1] * (BOTTOM - TOP):.1f}"

    return {
        "x_ticks": [(across(x), label) for x, label in x_labels.items()],
        "y_ticks": [(down(y), _label(y, unit)) for y in y_ticks],
        "lines": [
            {
                "name": name,
                "path": " ".join(f"{across(x)},{down(y)}" for x, y in sorted(points)),
                "dots": [(across(x), down(y), f"{x}: {_label(y, unit)}") for x, y in points]
                if len(points) <= 30
                else [],
            }
            for name, points in series.items()
        ],
    }


def bar_layout(bars: Points, unit: str) -> list[dict[str, str]]:
    longest = max((value for _name, value in bars), default=0) or 1
    return [
        {"name": name, "value": _label(value, unit), "width": f"{100 * value / longest:.1f}%"}
        for name, value in bars
    ]
