"""Write the tables of docs/settings.md from the settings' own records."""

import json
from dataclasses import fields
from pathlib import Path

from tshol.settings import SECTIONS

PAGE = Path(__file__).parents[1] / "docs" / "settings.md"


def tables() -> str:
    lines = []
    for name, section in SECTIONS.items():
        lines += [f"## [{name}]", "", "| Setting | Default | Meaning |", "|---|---|---|"]
        for setting in fields(section):
            default = json.dumps(setting.default)
            lines.append(f"| `{setting.name}` | `{default}` | {setting.metadata['help']} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    introduction = PAGE.read_text("utf-8").partition("## [")[0]
    PAGE.write_text(introduction + tables(), "utf-8")
