"""A backtest or a model search in plain words, and as tables."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from forecaster.data.units import has_doubtful_unit
from forecaster.desk.ticket import Rule
from forecaster.desk.trading_rule import Trades, trades_of
from forecaster.evaluation.backtest import Backtest
from forecaster.evaluation.metrics import COVERAGES, NAMES
from forecaster.evaluation.search import CURRENT, Search
from forecaster.models.interface import ModelName
from forecaster.models.rivals import ADJUSTED_FORWARD, FORWARD, KEPT
from forecaster.report.formatting import NumberFormat, counted, day

SIGNIFICANT, SUGGESTIVE = 0.05, 0.15  # p-values
LARGE_SHORTFALL = 0.07  # of the share that a range held
ENOUGH_FOR_GAINS, ENOUGH_FOR_RANGES = 10, 20  # independent outcomes
MOST_NAMED = 5  # spikes
TOO_FEW = "too few independent outcomes to tell"


class Judgement(NamedTuple):
    """The answer to one question that a backtest is run for."""

    question: str
    answer: str  # yes, no, or why neither
    detail: str


def extent(backtest: Backtest) -> str:
    """Say how many origins were scored, and over which dates."""
    first, last = (day(backtest.scored[at].origin.as_of) for at in (0, -1))
    return (
        f"{counted(len(backtest.scored), 'origin')} from {first} to {last}, about "
        f"{counted(backtest.independent, 'independent outcome')}"
        f"{', in a growing window' * backtest.plan.growing}"
    )


def coverage_answer(coverage: float, p: float, independent: float) -> str:
    """Say whether 90 % ranges held, from the share that they held and its p-value.

    A few outcomes can suggest that ranges are too narrow, but it takes more to trust them.
    """
    shortfall = COVERAGES[-1] - coverage
    if independent < ENOUGH_FOR_GAINS:
        return TOO_FEW
    if p < SIGNIFICANT:
        return "no, too narrow" if shortfall > 0 else "yes, but wider than needed"
    if shortfall > LARGE_SHORTFALL or (shortfall > 0 and p < SUGGESTIVE):
        return "probably too narrow"
    return "yes" if independent >= ENOUGH_FOR_RANGES else TOO_FEW


def judgements(backtest: Backtest) -> list[Judgement]:
    """Answer each question that a backtest is run for."""
    scores = backtest.scores[backtest.models[0].name]
    held = Judgement("Ranges held", "not tested", "it gives no range")
    if scores.coverage:
        cover = scores.coverage[-1]
        answer = coverage_answer(cover, scores.coverage_p[-1], backtest.independent)
        held = held._replace(
            answer=answer, detail=f"the 90 % range held {100 * cover:.0f} % of outcomes"
        )
    return [held, *(_against(backtest, each) for each in backtest.rivals)]


def against_market(backtest: Backtest) -> list[Judgement]:
    """Compare with the forward, and with that plus its mean error, if a contract was tested."""
    return [_against(backtest, each) for each in (FORWARD, ADJUSTED_FORWARD) if backtest.has_market]


def rule_terms(rule: Rule) -> str:
    """Say when the trading rule trades."""
    return (
        f"Trading on an edge above {rule.edge:g} bp, after a bid-offer spread of "
        f"{rule.bid_offer:g} bp."
    )


def rule_title(trades: Trades) -> str:
    """Return the title of the trading rule's chart."""
    return "Hypothetical rule, bp" if trades.is_hypothetical else "Trading rule, bp"


def trade_table(backtest: Backtest, trades: Trades) -> Iterator[list[object]]:
    """Yield a header, and the trading rule's side and result at each origin."""
    yield ["Origin", "Side", "Result, bp", f"{rule_title(trades)}, cumulative"]
    columns = (each.tolist() for each in (trades.sides, trades.results, trades.cumulative))
    for result, *values in zip(backtest.scored, *columns, strict=True):
        yield [result.origin.as_of, *values]


def rule_verdict(backtest: Backtest, rule: Rule) -> str:
    """Say what the rule made, if the unit is known by which its basis points are counted."""
    if has_doubtful_unit(backtest.series):
        return "The values may be percent or fractions. Set their unit to see the rule's record."
    trades, plain_rule = trades_of(backtest, rule), trades_of(backtest, rule, ADJUSTED_FORWARD.name)
    label = (
        "Hypothetical, as nobody quoted these implied forwards. " if trades.is_hypothetical else ""
    )
    if trades.hit_rate is None:
        return f"{label}The edge never passed {rule.edge:g} bp, so there was no trade."
    hits = f"{100 * trades.hit_rate:.0f}\N{NO-BREAK SPACE}%"
    p = p_text(trades.p) if backtest.independent >= ENOUGH_FOR_GAINS else TOO_FEW
    return (
        f"{label}{counted(trades.count, 'trade')}, hit rate {hits}, result "
        f"{trades.total:+z,.0f} bp ({trades.total / trades.count:+z.1f} a trade, {p}), deepest "
        f"drawdown {trades.drawdown:,.0f} bp. On the forward's mean error alone, the rule made "
        f"{plain_rule.total:+z,.0f} bp."
    )


def in_a_sentence(model: ModelName) -> str:
    """Return a model's label in lower case, unless it has a name or an abbreviation in it."""
    is_plain = model.label[1:].islower() and not model.file
    return model.label.lower() if is_plain else model.label


def _against(backtest: Backtest, rival: ModelName) -> Judgement:
    question = rival.question or f"Beat {in_a_sentence(rival)}"
    scores = backtest.scores[rival.name]
    gain, p = scores.gain, scores.gain_p
    if backtest.agrees_with(rival):
        return Judgement(question, "not tested", "both gave the same forecast at every origin")
    if scores.independent < ENOUGH_FOR_GAINS:
        answer = TOO_FEW
    elif abs(gain) < 0.005:
        answer = "no, it did as well"
    elif p < SIGNIFICANT:
        answer = "yes" if gain > 0 else "no, it did worse"
    else:
        answer = "not clearly" if gain > 0 else "no"
    size = f"{abs(100 * gain):.1f} % {'lower' if gain > 0 else 'higher'}"
    detail = f"{'MAE' if backtest.compares_medians(rival) else 'CRPS'} {size}"
    detail += "" if answer == TOO_FEW else f", {p_text(p)}"
    if scores.origins < len(backtest.scored):
        detail += f", at its {counted(scores.origins, 'origin')}"
    return Judgement(question, answer, detail)


def p_text(value: float) -> str:
    """Write a p-value."""
    return "p < 0.01" if value < 0.01 else f"p = {value:.{3 if value < 0.1 else 2}f}"


def caveats(backtest: Backtest, search: Search | None = None) -> list[str]:
    """Return what speaks against taking the scores at face value."""
    found = list(backtest.series.doubts)
    if search and backtest.models[0].name == KEPT.name and search.flatters(backtest):
        found.append(
            "These settings came from a search over part of this stretch, which flatters them. "
            "The search's final stretch is the fair test."
        )
    if still := sum(backtest.models[0].name not in each.means for each in backtest.results):
        stand_in = in_a_sentence(backtest.benchmark)
        found.append(
            f"At {counted(still, 'origin')} the series had not moved, so {stand_in} stood in."
        )
    if skipped := backtest.skipped:
        found.append(f"{counted(len(skipped), 'origin')} had to be left out. {skipped[-1]}")
    if wild := backtest.wild_outcomes:
        spikes = dict.fromkeys(f"{each.value:g} on {day(each.moment)}" for each in wild)
        named = ", ".join(list(spikes)[:MOST_NAMED]) + ", and more" * (len(spikes) > MOST_NAMED)
        found.append(
            f"{counted(len(wild), 'origin')} went unscored, as the outcome is a spike: {named}."
        )
    if waiting := len(backtest.results) - len(backtest.scored) - len(wild):
        found.append(f"{counted(waiting, 'origin')} without an outcome could not be scored.")
    return found + _about_worst_origins(backtest) + _about_rivals(backtest)


def _about_worst_origins(backtest: Backtest) -> list[str]:
    """Say so if a twentieth of the origins decide the scores, as a currency crisis does."""
    if len(backtest.scored) < 2 * ENOUGH_FOR_RANGES:
        return []
    losses = backtest.losses(backtest.benchmark.name)
    worst = np.argsort(-losses)[: len(losses) // 20]
    if not losses[worst].sum() > losses.sum() / 2:
        return []
    share, when = losses[worst].sum() / losses.sum(), backtest.scored[worst[0]].origin.as_of
    return [
        f"Only {len(worst):,} origins, above all {day(when)}, make {100 * share:.0f} % of no "
        "change's CRPS, so the scores mostly tell of those."
    ]


def _about_rivals(backtest: Backtest) -> list[str]:
    """Say why a rival that was asked for has no scores, or lacks some origins."""
    found = []
    for rival in backtest.added:
        if reason := backtest.remarks.get(rival.name):
            has = scores.origins if (scores := backtest.scores.get(rival.name)) else 0
            extent = (
                f"has {has:,} of the {len(backtest.scored):,} origins" if has else "is not scored"
            )
            is_whole = has == len(backtest.scored)
            found.append(
                f"{rival.label}: {reason}" if is_whole else f"{rival.label} {extent}. {reason}"
            )
    return found


def score_table(backtest: Backtest, number_format: NumberFormat | None) -> Iterator[list[object]]:
    """Yield each model's scores as text or, without a format, as numbers in the series' units."""
    size = number_format.difference if number_format else float

    def share(value: float | None, form: str = ".0f") -> object:
        return value if not number_format else "" if value is None else f"{100 * value:{form}} %"

    percents = [f"{100 * each:.0f}" for each in COVERAGES]
    ranges = [f"{word} {each}" for word in ("Coverage", "Width") for each in percents]
    yield ["", "CRPS", "Our gain", "p", "MAE", "RMSE", "Direction", *ranges, "Bias", "Best p"]
    for model in (backtest.models[0], *backtest.rivals):
        each = backtest.scores[model.name]
        gain_p, best_p = (f"{p:.3f}" if number_format else p for p in (each.gain_p, each.best_p))
        tested = [share(each.gain, "+z.1f"), gain_p]
        of_ranges = [*map(share, each.coverage), *map(size, each.width)]
        yield [
            *(model.label, size(each.crps), *(["", ""] if model is backtest.models[0] else tested)),
            *(size(each.mae), size(each.rmse), share(each.direction)),
            *(of_ranges or [""] * len(ranges)),
            *(size(each.bias), best_p),
        ]


def origin_table(backtest: Backtest) -> Iterator[list[object]]:
    """Yield the forecast at each origin. Where it has an outcome, the date is the outcome's."""
    yield ["origin", "target_date", "actual", *NAMES]
    for result in backtest.results:
        stand_in = result.quantiles[backtest.benchmark.name]
        quantiles = result.quantiles.get(backtest.models[0].name, stand_in)
        due, actual = result.outcome[1:] if result.outcome else (result.origin.target_date, None)
        yield [result.origin.as_of, due, actual, *quantiles.tolist()]


def search_verdict(search: Search) -> str:
    """Say which candidate won, and how it did on the final stretch."""
    assert search.final
    (winner, ratio), rival = search.ranking[0], search.final.benchmark
    final, name = _against(search.final, rival), in_a_sentence(rival)
    before, start = "", search.current_ratio
    if start is not None and search.candidate_for(search.settings) != winner:
        before = f", against {start:.3f} for the settings that it started from"
    earlier = (_against(search.final, m) for m in search.final.rivals if m.name == CURRENT)
    count = len(search.ranking) + len(search.dropped)
    early = f" ({len(search.dropped)} dropped after a third of them)" * bool(search.dropped)
    return (
        f"Best of {count} at {len(search.positions)} origins{early}: {winner}, with "
        f"{ratio:.3f} of {name}'s CRPS{before}. Being the best flatters that. On a final stretch "
        f"that played no part in choosing it ({extent(search.final)}) it scored "
        f"{1 - search.final.scores[rival.name].gain:.3f}. Did it beat {name} there? "
        f"{final.answer.capitalize()} ({final.detail})."
    ) + "".join(
        f" {each.question}: {each.answer}." for each in (*earlier, *against_market(search.final))
    )
