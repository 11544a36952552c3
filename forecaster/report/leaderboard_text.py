"""A leaderboard in plain words, and as a table."""

from collections.abc import Iterator

from forecaster.evaluation.leaderboard import Standing
from forecaster.report.backtest_text import ENOUGH_FOR_GAINS, SIGNIFICANT, p_text
from forecaster.report.formatting import NumberFormat, counted
from forecaster.report.leaderboard import Entry, Leaderboard

COLUMNS = {
    "Model": "Your settings, named runs and candidates, and their rivals. The best is first.",
    "CRPS": "The mean distance of the whole forecast density from the outcome; lower is better.",
    "Skill": "How much lower its CRPS is than that of no change, at the same origins.",
    "MAE": "The median forecast's mean absolute error.",
    "RMSE": "The mean forecast's root mean squared error.",
    "Bias": "The mean forecast less the outcome, on average. Above zero, it forecast too high.",
    "Direction": "How often the median called the direction, where both it and the outcome moved.",
    "Coverage": "The share of outcomes inside the central 90 % range.",
    "Width": "The mean width of the central 90 % range.",
    "Against the best": "Whether it is clearly worse than the best, allowing for the number of "
    "models and for outcomes that overlap. This is stricter than the verdict's test of a pair.",
    "Origins": "How many its figures rest on. A grey row lacks some, or ranges, and has no rank.",
}
NOT_TESTED = "not backtested here"
FAR_BEHIND = 0.25  # of the best's loss. A few large misses can cost that, and pass the test.


def _is_beaten(standing: Standing) -> bool:
    scores = standing.scores
    return scores.best_p < SIGNIFICANT and scores.independent >= ENOUGH_FOR_GAINS


def against_the_best(standing: Standing) -> str:
    """Say whether a model is the best, may be as good, or is not."""
    if standing.is_ranked and standing.behind < 1e-12:
        return "best"
    if standing.scores.independent < ENOUGH_FOR_GAINS:
        return "too few to tell"
    unproven = "far behind" if standing.behind > FAR_BEHIND else "may match"
    return f"{'worse' if _is_beaten(standing) else unproven}, {p_text(standing.scores.best_p)}"


def _row(board: Leaderboard, entry: Entry, number_format: NumberFormat | None) -> list[object]:
    size = number_format.difference if number_format else float

    def share(value: float | None, form: str = ".0f") -> object:
        return "" if value is None else f"{100 * value:{form}} %" if number_format else value

    search = board.stretch and board.stretch.search
    if not (standing := entry.standing):
        if search and entry.candidate and (ratio := search.ratios[entry.candidate]) is not None:
            return [entry.label, "", share(1 - ratio, "+z.1f"), *[""] * 7, len(search.positions)]
        return [entry.label, *[""] * 8, NOT_TESTED, ""]
    each = standing.scores
    ranges = (share(each.coverage[-1]), size(each.width[-1])) if each.coverage else ("", "")
    is_dropped = search and entry.candidate in search.dropped
    against = "dropped early" if is_dropped else against_the_best(standing)
    return [
        *(entry.label, size(each.crps) if each.coverage else "", share(standing.skill, "+z.1f")),
        *(size(each.mae), size(each.rmse), size(each.bias), share(each.direction), *ranges),
        *(against if number_format else each.best_p, each.origins),
    ]


def table(board: Leaderboard, number_format: NumberFormat | None) -> Iterator[list[object]]:
    """Yield the rows as text or, without a format, as numbers in the series' units."""
    yield list(COLUMNS)
    yield from (_row(board, each, number_format) for each in board.entries)


def verdict(board: Leaderboard) -> str:
    """Say which model did best, and how many of the others are clearly worse."""
    if not (common := board.common):
        if board.stretch:
            return "This search kept only its candidates' skill. Search again for the other scores."
        return "Nothing has been tested at this horizon. Press Run the backtest."
    ranked = [(e.label, e.standing) for e in board.entries if e.standing and e.standing.is_ranked]
    (label, best), others = ranked[0], counted(len(ranked) - 1, "other")
    lead = f"{label.partition(': ')[0]} did best"
    if abs(best.skill) >= 0.0005:
        lead += f", with a CRPS {100 * best.skill:.1f} % below that of no change"
    if board.base and not board.base.is_finished:
        lead += f", at only {len(common.results):,} of the {len(common.positions):,} origins"
    if board.entries[0].candidate:
        lead += ". Being picked here flatters it: see the stretch after the search"
    outcomes = counted(common.independent, "independent outcome")
    if common.independent < ENOUGH_FOR_GAINS:
        return f"{lead}. With about {outcomes}, that may well be luck."
    beaten = sum(_is_beaten(each) for _, each in ranked)
    count = f"{beaten} {'is' if beaten == 1 else 'are'}" if beaten else "none is"
    return f"{lead}. Of {others}, {count} clearly worse, on about {outcomes}."
