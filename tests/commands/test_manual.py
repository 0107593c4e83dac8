import re
from pathlib import Path

import pytest

from duofold.scene.options import OPTIONS

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_manual_lists_every_option_with_its_choices():
    rows = (ROOT / "docs/options.md").read_text(encoding="utf-8").splitlines()
    for option in (option for option in OPTIONS if option.flag):
        flag = f"--no-{option.flag[2:]}" if option.default is True else option.flag
        (row,) = (row for row in rows if re.match(rf"\| `{flag}[ `].*\|.*\|.*\|$", row))
        assert all(choice in row for choice in option.choices), row
        assert isinstance(option.default, bool) or option.shown_default in row, row


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_pictures_in_the_repository_stay_under_7_mb():
    files = [path for folder in ("docs", "tests", "src") for path in (ROOT / folder).rglob("*")]
    sizes = [path.stat().st_size for path in files if path.suffix in (".png", ".jpg", ".webp", ".gif")]
    assert 0 < sum(sizes) < 7_000_000
