"""Values as JSON takes them."""

from datetime import date
from typing import Any

from forecaster.analysis.declaration import Checked, declared
from forecaster.analysis.kinds import Input


def plain(value: Any) -> Any:
    if isinstance(value, Input):
        return str(value)
    if isinstance(value, tuple):
        return [plain(each) for each in value]
    return value.isoformat() if isinstance(value, date) else value


def settings_record(holder: Checked) -> dict[str, Any]:
    """Given again as keywords, they make the same settings."""
    about = declared(holder)
    found = {name: plain(getattr(holder, name)) for name in about}
    return found | {"network": about["network"].kind.write(tuple(found["network"]))}
