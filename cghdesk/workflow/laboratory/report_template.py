"""The laboratory's report template."""

from cghdesk.model.errors import SettingsError
from cghdesk.model.report_template import ReportTemplate
from cghdesk.workflow.laboratory.own_files import read_own, save_own

_FILE = "report-template.json"
_LONGEST_FOOTER = 220  # two lines


def current_template() -> ReportTemplate:
    return read_own(_FILE, ReportTemplate, ReportTemplate(), "Save it again under Tools, Report Template.")


def save_template(template: ReportTemplate) -> None:
    """Reports that are already signed stay as they are."""
    if not (template.title.strip() and template.normal_result.strip()):
        raise SettingsError("A report needs a title, and words for a normal result.")
    if len(template.footer) > _LONGEST_FOOTER:
        raise SettingsError(f"The footer has room for {_LONGEST_FOOTER} characters. Put the rest under Validation.")
    save_own(_FILE, template)
