"""Model uncertainty: all members in outline, the kept ones filled by cluster, and error bars."""

from dataclasses import replace

import numpy as np

from forecaster.models.distributions import Density
from forecaster.report.chart_data.axes import Span
from forecaster.report.chart_data.densities import cluster_bands, density_span
from forecaster.report.chart_data.layers import Curve
from forecaster.report.chart_data.members import member_groups
from forecaster.report.formatting import counted
from forecaster.report.palette import ACCENT, LINE, MUTED, TEXT, WARNING, Colour
from forecaster.ui.forecast.view import TOO_FEW, DensityPlot, ForecastView
from forecaster.ui.plots.canvas import Canvas
from forecaster.ui.plots.plot import TITLE_HEIGHT

Z90 = 1.6449  # standard errors to each side of a normal 90 % interval
ROW = 27  # pixels for each error bar, under the axis
RUG = 7
LIKELIHOOD = "Maximum likelihood"
NOT_TO_QUOTE = "not a range to quote"


class ModelDensityPlot(DensityPlot):
    """The density of the networks' outputs, over three 90 % intervals."""

    kind = "model"

    def __init__(self) -> None:
        super().__init__(
            "Model uncertainty",
            "How far the networks agree: the density of their outputs at full weight. Never quote "
            "it as a range. The bars are 90 % intervals round the mean, with the standard error "
            "(s.e.): of the bootstrap, and of maximum likelihood at the best fit. A view moves "
            "its bar, and does not shorten it.",
            ("bottom",),
        )
        self.grid.setContentsMargins(12, TITLE_HEIGHT, 12, 3 * ROW + 4)
        self.view.setMouseEnabled(True, False)

    def show_run(self, view: ForecastView) -> None:
        """Fit the axes to a new run."""
        self.shown = view
        self.frame()

    def densities(self) -> dict[str, Density]:
        forecast = self.shown.forecast
        kept: dict[str, Density] = {"kept": forecast.model.kept} if forecast.has_density else {}
        return kept | {"all": forecast.run.model}

    def frame(self) -> None:
        forecast, truth = self.shown.forecast, self.shown.truth
        factor = self.shown.number_format.factor
        ends = [*density_span("model", [forecast.run.model]), *([] if truth is None else [truth])]
        ends += [baseline.centre] if (baseline := forecast.run.fits.baseline) else []
        self.view.setXRange(factor * min(ends), factor * max(ends), padding=0.02)
        kept = forecast.model.kept.heights.max() if forecast.has_density else 0
        peak = forecast.run.model.heights.max()
        self.view.setYRange(0, 1.25 * np.clip(kept, 1.15 * peak, 3 * peak) / factor, padding=0)

    def draw(self, canvas: Canvas) -> None:
        forecast, factor = self.shown.forecast, self.shown.number_format.factor
        chart, floor = self.chart_in_view(canvas.x_range, canvas.y_range[1]), canvas.y(0.0)
        first, *others = chart.layers
        if isinstance(first, Curve) and first.fill:
            for band in cluster_bands(forecast, first, factor):
                outline = np.r_[band.x, band.x[::-1]], np.r_[band.high, band.low[::-1]]
                canvas.fill(canvas.x(outline[0]), canvas.y(outline[1]), band.colour)
            first = first._replace(fill=None)
        self.chart = replace(
            chart, layers=[first, *others], right_remarks=[NOT_TO_QUOTE, *chart.right_remarks]
        )
        super().draw(canvas)
        for cluster_id, is_kept, members in member_groups(forecast):
            x = np.repeat(canvas.x(factor * forecast.run.members.outputs[members]), 2)
            colour = Colour(cluster_id) if is_kept else MUTED.at(0.5)
            canvas.segments(x, np.resize([floor, floor - RUG], len(x)), colour)
        baseline = forecast.run.fits.baseline
        its_name = "baseline before quotes" if forecast.run.priced else "baseline"
        for row, name, level in (
            (1, its_name, baseline.centre if baseline else None),
            (2, "true forecast", self.shown.truth),
        ):
            if level is not None:
                area, at = canvas.area, canvas.x(factor * level)
                y = area.top() + 8 + 16 * (row + len(chart.right_remarks))
                canvas.line(at, y, at, floor, MUTED, dashed=True)
                canvas.tag(at, y, name, MUTED, (at - area.left()) / area.width())
        if not forecast.has_density:
            canvas.hint(TOO_FEW, WARNING)

    def draw_margins(self, canvas: Canvas) -> None:
        super().draw_margins(canvas)
        if not self.is_filled:
            return
        forecast = self.shown.forecast
        rows = [(1, "All", forecast.run.model)]
        if forecast.has_density and forecast.is_view:
            own, middle = forecast.of_model.model.kept, forecast.model.kept.mean
            low, high = np.add(own.interval(), middle - own.mean)
            label = f"Your view, {forecast.kept_count:,}"
            self._draw_bar(canvas, 0, label, middle, forecast.standard_error, (low, high))
        elif forecast.has_density:
            rows.append((0, "Kept", forecast.model.kept))
        for row, name, each in rows:
            label = f"{name} {len(each.outputs):,}, {counted(each.modes, 'mode')}"
            self._draw_bar(canvas, row, label, each.mean, each.standard_deviation, each.interval())
        likelihood = forecast.run.fits.likelihood
        middle, error = likelihood.estimate, likelihood.standard_error
        ends = middle - Z90 * error, middle + Z90 * error
        self._draw_bar(canvas, 2, LIKELIHOOD, middle, error, ends)

    def _draw_bar(
        self, canvas: Canvas, row: int, name: str, middle: float, error: float, ends: Span
    ) -> None:
        """Draw an interval under the axis. An end that lies beyond the axis gets an arrow."""
        number_format, area = self.shown.number_format, canvas.area
        y, colour = self.height() - (3 - row) * ROW + 3, MUTED if row else ACCENT
        canvas.text(area.left(), y, name, TEXT)
        text = f"s.e. {number_format.difference(error)}"
        longer = f"90 %: {number_format.range(*ends, 1)}, {text}"
        text = longer if canvas.width_of(f"{LIKELIHOOD}     {longer}") < area.width() else text
        canvas.text(area.right(), y, text, TEXT, anchor=1)
        canvas.guide("y", y + 12, LINE)
        wanted = canvas.x(number_format.factor * np.r_[ends, middle])
        left, right, at = np.clip(wanted, area.left(), area.right())
        canvas.box(left, y + 10, right, y + 15, colour)
        for end, pixel, beyond in ((wanted[0], left, -5), (wanted[1], right, 5)):
            if end != pixel:
                canvas.fill(pixel + np.array([0.0, beyond, 0]), y + np.array([7.0, 12, 17]), colour)
        canvas.box(at - 1, y + 8, at + 1, y + 17, TEXT)

    def read_out(self, x: float, y: float) -> str:
        forecast, value = self.shown.forecast, x / self.shown.number_format.factor
        kept = forecast.run.members.outputs[forecast.selection.kept]
        level = self.shown.number_format.level(value, 1)
        return f"{level}: {(kept < value).sum():,} of {len(kept):,} kept lie below"
