"""A run's stored figures, arranged as the paper's tables and for the coverage plot."""

from typing import Any

from django.utils.translation import gettext as _

from patterns.mining.algorithms.sampling import SAMPLE_SIZE
from patterns.mining.models import Clustering, QueueOrder, Run

_FUNNEL_COLUMNS = ("ngrams", "frequent", "candidates", "phrases", "uncovered", "class", "lexical")
# The order that the others are measured against comes first, in the chart and in the table.
_ORDERS = (QueueOrder.NEW_TEXT, QueueOrder.GAIN, QueueOrder.ROUND_ROBIN, QueueOrder.FREQUENCY)

Row = dict[str, Any]


def funnel(run: Run) -> list[Row]:
    """Table 9, longest patterns first. A step that has not run yet has no figure."""
    return [{"order": int(n), **run.funnel[n]} for n in sorted(run.funnel, reverse=True)]


def funnel_totals(run: Run) -> dict[str, int]:
    rows = funnel(run)
    return {
        column: sum(row[column] for row in rows)
        for column in _FUNNEL_COLUMNS
        if rows and column in rows[0]
    }


def parse_savings(run: Run) -> Row:
    """Parses made, beside what sampling each frequent n-gram on its own would take."""
    naive = SAMPLE_SIZE * funnel_totals(run).get("frequent", 0)
    return {"made": run.parses_made, "reused": run.parses_reused, "ten_each": naive}


def clusters(run: Run) -> list[Row]:
    """Table 10, with each method's figures side by side."""
    rows = []
    for order in sorted(run.cluster_figures.get(run.clustering, ()), reverse=True):
        methods = [run.cluster_figures[method][order] for method in Clustering.values]
        rows.append(
            {
                "order": int(order),
                "patterns": methods[0]["patterns"],
                "methods": [m | {"mean": m["patterns"] / (m["clusters"] or 1)} for m in methods],
            }
        )
    return rows


def coverage(run: Run) -> list[Row]:
    """For each queue, the plot's lines and the patterns that each order needs, in percent."""

    def percent(tokens: int) -> float:
        return round(100 * tokens / (run.token_count or 1), 2)

    orders = [o for o in _ORDERS if all(o in queue["curves"] for queue in run.coverage.values())]
    titles = {"class": _("Class patterns"), "lexical": _("Lexical patterns")}
    return [
        {
            "title": title,
            "approved": percent(queue["approved"]),
            "orders": [order.label for order in orders],
            "series": {
                str(order.label): [(n, percent(tokens)) for n, tokens in queue["curves"][order]]
                for order in orders
            },
            "needed": [
                (percent(goal["tokens"]), [goal[order] for order in orders])
                for goal in queue["needed"]
            ],
        }
        for kind, title in titles.items()
        if (queue := run.coverage.get(kind)) and queue["needed"]
    ]


def counts(run: Run) -> Row:
    """Everything countable about a finished run, for JSON."""
    return {
        "summaries": run.summary_count,
        "sentences": run.sentence_count,
        "tokens": run.token_count,
        **funnel_totals(run),
        "parses": run.parses_made,
        "cached_parses": run.parses_reused,
        "by_order": run.funnel,
        "clusters": run.cluster_figures.get(run.clustering, {}),
    }
