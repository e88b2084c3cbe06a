"""The laboratory's mosaic band, and whether it masks embryos' sex."""

from PySide6.QtWidgets import QCheckBox, QSpinBox

from cghdesk.gui.controller import Controller
from cghdesk.gui.widgets.form import Form
from cghdesk.workflow.laboratory.embryo_policy import MOST_EUPLOID, EmbryoPolicy, current_policy, save_policy


class EmbryoPolicyDialog(Form):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Embryo Policy", "Save", "Every embryo that is imported from now on takes these.")
        policy = EmbryoPolicy()
        with self.showing_problems():
            policy = current_policy()
        self.mosaic_from = self.add_row("A biopsy is mosaic from", QSpinBox(maximum=MOST_EUPLOID, suffix="% of cells"))
        self.mosaic_from.setValue(round(policy.euploid_below))
        self.mosaic_below = self.add_row("And aneuploid from", QSpinBox(maximum=100, suffix="% of cells"))
        self.mosaic_below.setValue(round(policy.mosaic_below))
        self.mask_sex = self.add_row("", QCheckBox("Mask the sex of embryos"))
        self.mask_sex.setChecked(policy.mask_sex)
        self.run_again = self.add_row("", QCheckBox("Also apply it to this project's unsigned embryos"))
        self.run_again.setChecked(controller.state.writable)
        self.run_again.setEnabled(controller.state.writable)

    def submit(self) -> None:
        policy = EmbryoPolicy(
            euploid_below=self.mosaic_from.value(),
            mosaic_below=self.mosaic_below.value(),
            mask_sex=self.mask_sex.isChecked(),
        )
        save_policy(policy)
        if self.run_again.isChecked():
            self.controller.analyse(lambda analysis: analysis.request_embryo_policy(policy))
        self.accept_shared_setting()
