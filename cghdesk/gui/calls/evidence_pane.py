"""The Review workspace's pane: the chosen call, its class and its switch, and the evidence for deciding them."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QSizePolicy, QTabWidget, QTextBrowser, QVBoxLayout

from cghdesk.gui.calls.actions import CallActions
from cghdesk.gui.calls.evidence_text import GENE_LINK, PART_LINK, call_html, sample_html, whole_html
from cghdesk.gui.calls.history_text import CASE_LINK, CLASS_LINK, laboratory_html, parents_html
from cghdesk.gui.calls.worksheet import WorksheetPane, has_worksheet
from cghdesk.gui.controller import Controller
from cghdesk.gui.sample_view import SampleView
from cghdesk.gui.widgets.buttons import action_button, as_switch
from cghdesk.gui.widgets.lazy import LazyTab
from cghdesk.gui.widgets.text import plain_label, tooltip
from cghdesk.model.laboratory import Match
from cghdesk.model.outcome import change_text
from cghdesk.model.review import Finding, is_scored_by_acmg
from cghdesk.model.words import counted


class EvidencePane(LazyTab):
    def __init__(
        self,
        controller: Controller,
        actions: CallActions,
        links: Mapping[str, QAction],
        open_case: Callable[[Match], object],
    ) -> None:
        """`links` has the actions of other subjects, by the schemes of the links to them."""
        state = self._state = controller.state
        super().__init__(
            controller,
            state.selection_changed,
            state.samples_changed,
            state.counts_changed,
            state.matches_changed,
            state.family_changed,
        )
        self._actions = actions
        self._links = links
        self._open_case = open_case
        self._html = ""
        self.title = plain_label(bold=True, wrap=True, size=1.15)
        self.subtitle = plain_label(faint=True, wrap=True)
        self.classification = plain_label(bold=True)
        self.class_buttons = {
            key: as_switch(action_button(action), self._state) for key, action in actions.classes.items()
        }
        self.reportable = QCheckBox("Reportable")
        self.reportable.setToolTip(tooltip("Whether it is in the result, the ISCN and the report (I, O)"))
        self.reportable.clicked.connect(lambda wanted: (actions.report if wanted else actions.omit).trigger())
        self.text = QTextBrowser(openLinks=False)
        self.text.setAccessibleName("Evidence")
        self.text.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.text.anchorClicked.connect(self._follow_link)
        self.worksheet = WorksheetPane(controller)
        self.pages = QTabWidget(documentMode=True)
        self.pages.addTab(self.text, "Evidence")
        self.pages.addTab(self.worksheet, "ACMG Worksheet")
        self._lay_out()
        actions.worksheet_requested.connect(lambda: self.pages.setCurrentWidget(self.worksheet))

    def _lay_out(self) -> None:
        classes = QHBoxLayout()
        classes.setSpacing(2)
        for button in self.class_buttons.values():
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            classes.addWidget(button, stretch=1)
        decision = QHBoxLayout()
        decision.addWidget(self.classification, stretch=1)
        decision.addWidget(self.reportable)
        for action in (self._actions.edit, self._actions.reject):
            decision.addWidget(action_button(action))
        column = QVBoxLayout(self)
        column.setContentsMargins(4, 0, 4, 0)
        column.setSpacing(3)
        column.addWidget(self.title)
        column.addWidget(self.subtitle)
        column.addLayout(classes)
        column.addLayout(decision)
        column.addWidget(self.pages, stretch=1)

    def fill(self) -> None:
        sample_view = self._state.sample_view
        selection = self._state.selection
        if sample_view is None:
            self._show("", "", "")
        elif len(selection) == 1:
            self._show_call(sample_view, selection[0])
        elif sample_view.is_whole(selection):
            hint = f"{counted(len(selection), 'call')}, which are classified, omitted or rejected together."
            self._show(selection[0].label, hint, whole_html(sample_view, selection, self._state.theme))
        else:
            title = f"{counted(len(selection), 'call')} chosen" if selection else sample_view.sample.verdict.label
            hint = "Keys 1 to 5 classify them all." if selection else "Choose a call to see its evidence."
            self._show(title, hint if sample_view.sample.findings else "", sample_html(sample_view, self._state.theme))
        self.pages.setTabVisible(1, self._offers_worksheet())
        self.pages.tabBar().setVisible(self._offers_worksheet())  # one tab is no choice
        classes = {finding.assessment.classification.capitalize() or "Not classified" for finding in selection}
        self.classification.setText("Several classes" if len(classes) > 1 else "".join(classes))
        self.reportable.setChecked(bool(selection) and all(finding.reportable for finding in selection))
        self.reportable.setEnabled(bool(selection) and self._state.editable)
        for key, button in self.class_buttons.items():
            button.setVisible(self._actions.classes[key].isVisible())

    def _offers_worksheet(self) -> bool:
        sample_view = self._state.sample_view
        if sample_view and self._state.selection:
            return any(has_worksheet(sample_view, finding) for finding in self._state.selection)
        return sample_view is None or is_scored_by_acmg(sample_view.sample.kind)

    def _show_call(self, sample_view: SampleView, finding: Finding) -> None:
        change = change_text(finding, sample_view.case.annotation_of(finding))
        subtitle = f"{change}. {counted(finding.call.probes, 'probe')}."
        history = laboratory_html(self._state, finding) + parents_html(self._state, finding)
        self._show(finding.name, subtitle, call_html(sample_view, finding, self._state.theme, history))

    def _show(self, title: str, subtitle: str, html: str) -> None:
        self.title.setText(title)
        self.subtitle.setText(subtitle)
        if html != self._html:  # else the reader keeps their place
            self._html = html
            self.text.setHtml(html)

    def _follow_link(self, link: QUrl) -> None:
        state = self._state
        selection = state.selection
        with self.controller.showing_refusals():
            if link.scheme() in self._links:
                self._links[link.scheme()].trigger()
            elif link.scheme() == GENE_LINK and state.sample_view:
                state.set_range(state.with_margin(state.sample_view.find_place(link.path())))
            elif link.scheme() == PART_LINK and state.sample_view:
                state.select([state.sample_view.sample.findings[int(link.path())]], zoom=True)
            elif link.scheme() == CLASS_LINK:
                self.controller.edit(lambda review, key: review.classify(key, selection, link.path()))
            elif link.scheme() == CASE_LINK and selection and selection[0].call in state.matches:
                self._open_case(state.matches[selection[0].call].listed[int(link.path())])
