"""The Calls tab. Analysis lists every call, by group and position. Review sorts by priority, and folds the common."""

from enum import StrEnum

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLineEdit, QStackedLayout, QVBoxLayout, QWidget

from cghdesk.gui.calls.actions import CallActions
from cghdesk.gui.calls.group_bar import GroupBar
from cghdesk.gui.calls.rows import (
    CALL_COLUMNS,
    PROBE_COLUMNS,
    REVIEW_COLUMNS,
    History,
    call_row,
    probe_row,
    review_row,
    whole_row,
)
from cghdesk.gui.controller import Controller
from cghdesk.gui.sample_view import SampleView
from cghdesk.gui.state import Workspace
from cghdesk.gui.widgets.buttons import action_button, enabled_actions, show_context_menu
from cghdesk.gui.widgets.table import Cell, Table
from cghdesk.gui.widgets.text import CENTRE, plain_label
from cghdesk.model.calls import Candidate, Direction
from cghdesk.model.ranking import triage_rank
from cghdesk.model.review import Finding

# In pixels.
_FILTER_WIDTH = 230
_LEAST_REASON_WIDTH = 90
_LEAST_FINDING_WIDTH = 220


class Listing(StrEnum):
    """What the table lists."""

    ALL = "All calls"
    REPORTABLE = "Reportable"
    GAINS = "Gains"
    LOSSES = "Losses"
    NEUTRAL = "Copy-neutral"
    SINGLE_PROBES = "Single probes"

    def includes(self, finding: Finding) -> bool:
        match self:
            case Listing.REPORTABLE:
                return finding.reportable
            case Listing.GAINS:
                return finding.call.direction is Direction.GAIN
            case Listing.LOSSES:
                return finding.call.direction is Direction.LOSS
            case Listing.NEUTRAL:
                return finding.call.is_neutral
        return True


def _holds_words(row: list[Cell], words: list[str]) -> bool:
    if not words:
        return True
    text = " ".join(cell.text for cell in row).casefold()
    return all(word in text for word in words)


class CallsTab(QWidget):
    def __init__(self, controller: Controller, actions: CallActions) -> None:
        super().__init__()
        self._state = controller.state
        self._actions = actions
        self._is_following_state = False  # so a change of selection is not the user's
        # The table lists one of these two, and the other is empty.
        self._listed: list[tuple[Finding, ...]] = []  # for each row its finding, or all the parts of one
        self._probes: list[Candidate] = []
        self._listed_key = 0  # of the sample
        self._history = self._current_history()  # as listed

        self.groups = GroupBar(self._state)
        self.listing = QComboBox()
        self.listing.setAccessibleName("Which calls")
        self.listing.addItems([listing.value for listing in Listing])
        self.filter = QLineEdit(placeholderText="Filter by gene, band or class", clearButtonEnabled=True)
        self.filter.setMaximumWidth(_FILTER_WIDTH)
        self.table = Table("Calls", sortable=True)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.empty = plain_label(faint=True, wrap=True)
        self.empty.setAlignment(CENTRE)
        self._pages = QStackedLayout()
        self._lay_out()

        self.table.customContextMenuRequested.connect(self._show_menu)
        self.table.selectionModel().selectionChanged.connect(self._select_in_views)
        self.table.doubleClicked.connect(lambda: actions.edit.trigger())
        self.filter.textChanged.connect(self._refill)
        self.listing.currentIndexChanged.connect(self._refill)
        self._state.sample_view_changed.connect(self._refill)
        self._state.counts_changed.connect(self._follow_history)
        self._state.family_changed.connect(self._follow_history)
        self.groups.changed.connect(self._refill)
        self._state.workspace_changed.connect(self._change_workspace)
        self._state.look_changed.connect(self._refill)
        self._state.selection_changed.connect(self._follow_selection)
        self._refill()

    def _lay_out(self) -> None:
        actions = self._actions
        bar = QHBoxLayout()
        bar.setContentsMargins(3, 0, 3, 0)
        bar.addWidget(self.groups)
        bar.addWidget(self.listing)
        bar.addWidget(self.filter, stretch=1)
        bar.addStretch()
        buttons = (
            actions.draw,
            actions.edit,
            actions.worksheet,
            actions.accept,
            actions.reject,
            actions.merge,
            actions.split,
        )
        self._edit_buttons = [action_button(action) for action in buttons]
        for button in self._edit_buttons:
            bar.addWidget(button)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 2, 0, 0)
        column.setSpacing(2)
        column.addLayout(bar)
        column.addLayout(self._pages)
        self._pages.addWidget(self.table)
        self._pages.addWidget(self.empty)

    @property
    def findings(self) -> list[Finding]:
        """The one that leads each row."""
        return [parts[0] for parts in self._listed]

    @property
    def _is_reviewing(self) -> bool:
        return self._state.workspace is Workspace.REVIEW

    def _change_workspace(self) -> None:
        self.table.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)  # the columns are others
        self._refill()

    def _current_history(self) -> History:
        return History(self._state.lab_counts, bool(self._state.lab_problem), self._state.family.proposals)

    def _follow_history(self) -> None:
        """It arrives while the analyst reads, so the table keeps its place."""
        if self._current_history() != self._history:
            place = self.table.verticalScrollBar().value()
            self._refill()
            self.table.verticalScrollBar().setValue(place)

    def _refill(self) -> None:
        sample_view = self._state.sample_view
        listing = Listing.ALL if self._is_reviewing else Listing(self.listing.currentText())
        self._show_bar(sample_view)
        self._is_following_state = True
        self._listed = []
        self._probes = []
        if sample_view and sample_view.sample.summary and listing is Listing.SINGLE_PROBES:
            self._list_probes(list(sample_view.sample.summary.candidates))
        elif sample_view:
            self._list_findings(sample_view, listing)
        is_filtered = listing is not Listing.ALL or bool(self.filter.text())
        self.empty.setText(_why_empty(sample_view, is_filtered))
        self._pages.setCurrentWidget(self.table if self._listed or self._probes else self.empty)
        self._mark_selection()

    def _show_bar(self, sample_view: SampleView | None) -> None:
        key = sample_view.sample.id if sample_view else 0
        if key != self._listed_key:
            self._listed_key = key
            self.groups.fold_common()
        self.groups.count(sample_view.sample.findings if sample_view else ())
        self.groups.setVisible(self._is_reviewing)
        for widget in (self.listing, *self._edit_buttons):
            widget.setVisible(not self._is_reviewing)

    def _list_probes(self, probes: list[Candidate]) -> None:
        self._probes = probes
        self.table.fill(PROBE_COLUMNS, [probe_row(probe) for probe in probes])
        self.table.hide_empty_columns()

    def _list_findings(self, sample_view: SampleView, listing: Listing) -> None:
        """The filter looks at all that is known of a call, and into folded groups. An empty column is hidden."""
        theme = self._state.theme
        words = self.filter.text().casefold().split()
        listed = sample_view.case.annotated_findings
        chosen = {finding.call for finding in self._state.selection}
        if self._is_reviewing:
            listed = [each for each in listed if words or each[0].call in chosen or self.groups.shows(each[0])]
        listed.sort(key=lambda each: triage_rank(each[0]) if self._is_reviewing else triage_rank(each[0])[:1])
        history = self._history = self._current_history()
        rows = []
        for finding, annotation in listed:
            parts = sample_view.whole_of(finding) if self._is_reviewing and not words else ()
            if len(parts) > 1:  # one row stands for them all, and a part has its own only while it is chosen apart
                if parts not in self._listed:
                    self._listed.append(parts)
                    rows.append(whole_row(parts, theme))
                if finding.call not in chosen or all(part.call in chosen for part in parts):
                    continue
            row = (
                review_row(finding, history, theme)
                if self._is_reviewing
                else call_row(finding, annotation, history, theme)
            )
            unshown = call_row(finding, annotation, history, theme) if self._is_reviewing and words else []
            if listing.includes(finding) and _holds_words([*unshown, *row], words):
                self._listed.append((finding,))
                rows.append(row)
        columns = REVIEW_COLUMNS if self._is_reviewing else CALL_COLUMNS
        self.table.fill(list(columns), rows, tips=list(columns.values()))
        self.table.hide_empty_columns()
        if self._is_reviewing:  # the reason takes what room is left, and has a tip
            self.table.setColumnWidth(len(columns) - 1, _LEAST_REASON_WIDTH)
            self._fit_finding_column(list(columns))

    def _fit_finding_column(self, titles: list[str]) -> None:
        """The name gives way before the table scrolls sideways, for the evidence pane has it whole."""
        others = [column for column in range(len(titles) - 1) if titles[column] != "Finding"]
        room = self.table.viewport().width() - sum(map(self.table.columnWidth, others)) - _LEAST_REASON_WIDTH
        finding = titles.index("Finding")
        self.table.setColumnWidth(finding, min(self.table.columnWidth(finding), max(room, _LEAST_FINDING_WIDTH)))

    def _selected_rows(self) -> list[int]:
        """Those of which every finding is selected."""
        chosen = {finding.call for finding in self._state.selection}
        return [row for row, parts in enumerate(self._listed) if all(part.call in chosen for part in parts)]

    def _follow_selection(self) -> None:
        """A folded call that is chosen in a plot is listed."""
        in_rows = {part.call for row in self._selected_rows() for part in self._listed[row]}
        if self._is_reviewing and any(finding.call not in in_rows for finding in self._state.selection):
            self._refill()
        else:
            self._mark_selection()

    def _mark_selection(self) -> None:
        self._is_following_state = True
        if not self._probes:
            self.table.select_rows(self._selected_rows())
        self._is_following_state = False

    def _select_in_views(self) -> None:
        is_outdated = self.table.cells.rowCount() != len(self._probes or self._listed)
        if self._is_following_state or is_outdated:
            return
        rows = self.table.selected_rows()
        if not self._probes:
            by_call = {part.call: part for row in rows for part in self._listed[row]}
            self._state.select(list(by_call.values()), zoom=len(rows) == 1)
        elif rows:
            self._state.set_range(self._state.with_margin(self._probes[rows[0]]))

    def step(self, by: int) -> None:
        """To the next or the previous row as the table lists them. With none selected, to the first or the last."""
        if not self._listed:
            return
        order = self.table.cells.order
        selected = self._selected_rows()
        if selected:
            # A whole, and a part of it that is still listed, are left together.
            is_whole = len(self._listed[selected[0]]) > 1
            order = [row for row in order if not is_whole or row not in selected[1:]]
            row = order[(order.index(selected[0]) + by) % len(order)]
        else:
            row = order[0 if by > 0 else -1]
        self._state.select(self._listed[row], zoom=True)

    def _show_menu(self, point: QPoint) -> None:
        actions = [*enabled_actions(self._actions.on_selection), self._actions.add_by_position]
        show_context_menu(self.table.viewport(), point, actions)


def _why_empty(sample_view: SampleView | None, is_filtered: bool) -> str:
    if sample_view is None:
        return ""
    if is_filtered:
        return "Nothing matches the filter."
    return f"{sample_view.sample.outcome}."
