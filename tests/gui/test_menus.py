"""Users' habits rest on the menus' order and keys."""

from PySide6.QtWidgets import QDockWidget, QMenu

from tests.gui.driver import menu_actions, plain_text

MENUS = {
    "File": "New Project, Open Project, Open Recent, Save, Save As | Import Files, Import a Folder | "
    "Export, Report, Cycle Report, Save Picture Of | Quit",
    "Edit": "Undo, Redo | Draw a Call, Add a Call by Position, Edit Call, ACMG Worksheet, Accept, Reject, Merge, "
    "Split, Remove Its Edits | Benign, Likely benign, Uncertain, Likely pathogenic, Pathogenic, No Class, "
    "Include in the Report, Omit from the Report, Use the Proposed Inheritance | Copy ISCN, "
    "Copy ISCN with × and –, Copy This Call's Extended ISCN | "
    "Open in UCSC, Open in DECIPHER, Open in ClinGen",
    "Sample": "Details, Sign Off, Check, Reopen, Triage Again | Group, Cycle, Family, Link a Pedigree | "
    "Next Sample, Previous Sample, Stack Selected Samples, Unstack | Remove",
    "Analysis": "Run, Run Selected as a New Batch | Apply Method to Selected, Apply Method to All, "
    "Apply Dye and Reference Sex to Selected, Pick the Baseline, Use Another Level as Baseline, "
    "QC Limits of This Preset, Purity and Ploidy | "
    "Build a Reference Panel from Selected, Add a Reference Panel",
    "View": "Analysis Workspace, Review Workspace | "
    "Go To, Next Call, Previous Call, Next Chromosome, Previous Chromosome | Zoom In, Zoom Out, "
    "Whole Chromosome, Pan Left, Pan Right, Clear Marked Probes | "
    "Show, Colour by Population, Theme, Panels, Reset the Layout",
    "Laboratory": "Earlier Cases with This Change, Search the Cases, Worklist, QC Trends | "
    "Add This Project, Add Projects or Old Calls | "
    "Save the Method as a Preset, Remove a Preset, Signatures, Versions of the Settings | Database",
    "Tools": "Genomes, Add a BED Track, Remove a Track | "
    "Report Template, Triage Rule, Gene Panels, Embryo Policy | Your Name",
    "Help": "Manual, Open the Demo, About cghdesk",
}


def outline(menu):
    entries = ["|" if action.isSeparator() else plain_text(action) for action in menu.actions()]
    return ", ".join(entries).replace(", |, ", " | ")


def test_the_menus_keep_their_order(user):
    menus = {plain_text(title): outline(QMenu.menuInAction(title)) for title in user.window.menuBar().actions()}
    assert list(menus.items()) == list(MENUS.items())


def test_no_key_has_two_actions(user):
    shortcuts = [key for action in menu_actions(user.window.menuBar()) for key in action.shortcuts()]
    keys = [key.toString() for key in shortcuts if not key.isEmpty()]
    assert len(keys) == len(set(keys)) > 30


def test_stored_layouts_find_the_docks_by_their_names(user):
    names = {dock.objectName() for dock in user.window.findChildren(QDockWidget)}
    assert names == {"Samples", "Method", "Results", "Evidence"}
    assert user.window.toolbar.objectName() == "toolbar"
