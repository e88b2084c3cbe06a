import re

from PySide6.QtCore import Qt, QUrl
from PySide6.QtTest import QTest

from cghdesk.gui.help.manual import anchor_of, contents
from cghdesk.locations import resource


def source(name):
    return resource("manual", name).read_text("utf-8")


def test_every_link_leads_to_a_file_and_a_heading():
    for name in ("README.md", *contents()):
        for file, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", source(name)):
            assert resource("manual", file or name).is_file(), f"{name} links to {file}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", source(file or name), re.MULTILINE)
                assert anchor in map(anchor_of, headings), f"{name} links to {file}#{anchor}"


def test_every_page_opens_and_can_be_found(user):
    manual = user.do("Manual")
    assert {*contents(), "README.md"} == {path.name for path in resource("manual").glob("*.md")}
    for row, name in enumerate(contents()):
        manual.titles.setCurrentRow(row)
        assert manual.page.toPlainText().startswith(source(name).splitlines()[0].lstrip("# "))

    manual.page.anchorClicked.emit(QUrl("validation.md#speed"))
    assert manual.page.textCursor().block().text() == "Speed"

    manual.titles.setCurrentRow(0)
    manual.search.setText("PG_DUMP")
    QTest.keyClick(manual.search, Qt.Key.Key_Return)
    assert manual.page.textCursor().selectedText() == "pg_dump"
