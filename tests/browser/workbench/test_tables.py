"""A table's rows stand under its headings."""

import pytest

TABLE = """Discharge Medication:
Medication | Dose | Frequency | Route | Duration
Concor 5mg | 1# | QD | PO | 14 days
Stop 5 days before surgery | | | |
Bokey 100mg | 1# | QD | PO | 14 days
"""
BROKEN_WORDS = """cells => cells.flatMap(cell => {
    const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT), broken = [];
    while (walker.nextNode()) {
        for (const word of walker.currentNode.data.matchAll(/[A-Za-z]+/g)) {
            const range = new Range();
            range.setStart(walker.currentNode, word.index);
            range.setEnd(walker.currentNode, word.index + word[0].length);
            const tops = [...range.getClientRects()].map(it => it.top);
            if (new Set(tops).size > 1) broken.push(word[0]);
        }
    }
    return broken;
})"""
STARTS = "rows => rows.map(row => [...row.children].map(it => Math.round(it.offsetLeft)))"


@pytest.mark.parametrize("width", [1280, 375])
def test_cells_line_up_and_no_heading_is_broken(submit, open_editor, width):
    page = open_editor(submit(TABLE), width=width)
    header, *rows = page.locator(".line-source .cells").evaluate_all(STARTS)
    assert rows == [header, header]
    headings = page.locator("[data-kind=header] .line-source .cells > span")
    assert headings.evaluate_all(BROKEN_WORDS) == []
    is_cut = headings.evaluate_all("cells => cells.some(it => it.scrollWidth > it.clientWidth)")
    assert width < 700 or not is_cut
