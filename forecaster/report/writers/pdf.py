"""A report as pages. The template gets all text as JSON, so none of it is markup."""

import io
import json
from collections.abc import Iterable
from typing import Any

from forecaster import lazy
from forecaster.data.grid import printable
from forecaster.report.content import (
    PAPERS,
    Block,
    Chart,
    Columns,
    Facts,
    Report,
    ReportTable,
    Text,
    cell_text,
)
from forecaster.report.matplotlib_charts import picture
from forecaster.report.palette import LIGHT, TEMPLATE_COLOURS
from forecaster.report.writers.logo import PPI, logo_png
from forecaster.report.writers.typesetter import TypesettingError, forget, typeset
from forecaster.resources import resource
from forecaster.workers import Workers

MARGIN, GUTTER = 17, 7  # mm


def _lines(text: str) -> str:
    """Return text without control characters, which no font has."""
    return "\n".join(
        line if line.replace("\xa0", " ").isprintable() else printable(line)
        for line in text.splitlines()
    )


def _halved(png: bytes) -> bytes:
    lazy.Image.open(io.BytesIO(png)).reduce(2).save(out := io.BytesIO(), "PNG", compress_level=1)
    return out.getvalue()


class PdfDocument:
    """A typeset report. Its pages are measured first, and the charts then drawn to fill them."""

    def __init__(self, report: Report, workers: Workers) -> None:
        page_setup, self._charts = report.page_setup, list[tuple[Chart, dict[str, Any]]]()
        width, height = sorted(PAPERS[page_setup.paper], reverse=page_setup.landscape)
        self._files = {"main.typ": resource("report/report.typ").read_bytes()}
        sections = [each for each in report.sections if each.printed]
        self._data = {
            **{name: _lines(getattr(report, name)) for name in ("title", "subtitle", "footer")},
            "page": {"width": width, "height": height, "margin": MARGIN, "gutter": GUTTER},
            "colours": TEMPLATE_COLOURS,
            "logo_ppi": PPI,
            "logo": list(logo_png(page_setup.logo)) if page_setup.logo else None,
            "sections": [
                {"title": each.title, "blocks": self._blocks(each.blocks, width - 2 * MARGIN, at)}
                for at, each in enumerate(sections)
            ],
        }
        fits = json.loads(typeset(self._setup(None), "query", selector="<fit>", field="value"))
        for chart, entry in self._charts:
            workers.check()
            entry["height"] *= fits[entry["section"]]["stretch"]
            self._files[entry["file"]] = picture(chart, entry["width"], entry["height"], "svg")
        self._fits = fits

    def pdf(self) -> bytes:
        """Return PDF/A, which suits an archive, or a plain PDF where a font falls short of that.

        PDF/A allows no letter that prints as a box.
        """
        setup = self._setup(self._fits)
        try:
            return typeset(setup, "compile", format="pdf", pdf_standards="a-2b")
        except TypesettingError:
            return typeset(setup, "compile", format="pdf")

    def pictures(self, ppi: float) -> list[bytes]:
        """Return each page as a PNG. It is drawn large and halved, or thin lines drop out."""
        pages = typeset(self._setup(self._fits), "compile", format="png", ppi=2 * ppi)
        forget()  # or it would keep about 20 MB for each preview
        return list(map(_halved, [pages] if isinstance(pages, bytes) else pages or []))

    def _setup(self, fits: object) -> dict[str, Any]:
        """Return what Typst compiles. Without `fits`, the template only measures."""
        inputs = {"report": json.dumps(self._data | {"fits": fits})}
        return {"input": self._files, "sys_inputs": inputs}

    def _blocks(self, blocks: Iterable[Block], width: float, section: int) -> list[dict[str, Any]]:
        return [
            {"kind": type(block).__name__, **self._block(block, width, section)}
            for block in blocks
            if not isinstance(block, ReportTable) or block.printed
        ]

    def _block(self, block: Block, width: float, section: int) -> dict[str, Any]:
        match block:
            case Text():
                return vars(block) | {"text": _lines(block.text)}
            case Facts():
                pairs = [(a, _lines(b) if isinstance(b, str) else b.lines) for a, b in block.pairs]
                return vars(block) | {"pairs": pairs}
            case ReportTable():
                rows = [[_lines(cell_text(cell)) for cell in row] for row in block.rows]
                swatches = [LIGHT.hex(each) for each in block.swatches]
                return vars(block) | {"rows": rows, "exact": None, "swatches": swatches}
            case Columns():
                room = width - GUTTER * (len(block.columns) - 1)
                parts = zip(block.columns, block.widths, strict=True)
                columns = [self._blocks(each, room * share, section) for each, share in parts]
                return {"columns": columns, "widths": block.widths}
            case Chart():
                return {"chart": self._chart(block, width, section)}

    def _chart(self, chart: Chart, width: float, section: int) -> dict[str, Any]:
        entry = {name: getattr(chart, name) for name in ("title", "note", "height")}
        entry["keys"] = [(_lines(key.text), LIGHT.hex(key.colour), key.mark) for key in chart.keys]
        entry |= {"width": width, "section": section, "file": f"{len(self._charts)}.svg"}
        self._charts.append((chart, entry))
        return entry
