"""What a laboratory sets once for all its reports. Every text is printed as it stands."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class ReportTemplate:
    """The fields' names are stored in the user folder."""

    laboratory: str = ""
    address: str = ""
    logo: str = ""  # a PNG picture, in base64
    title: str = "Array-CGH report"
    footer: str = "For research use"
    countersignatures: str = "Checked by"  # a line for each, to be signed by hand
    plots_normal_genome: bool = True  # on the first page
    lists_other_calls: bool = True

    normal_result: str = "No reportable copy-number change was found."
    # These four are for constitutional samples.
    normal_meaning: str = (
        "A normal result does not rule out a genetic cause. The appendix gives the limits of the test."
    )
    advice_if_normal: str = (
        "If a genetic condition is still suspected, consider sequencing or a clinical genetics review."
    )
    advice_if_abnormal: str = (
        "Genetic counselling is recommended, to discuss this result, the risk of recurrence, and testing in the family."
    )
    advice_if_uncertain: str = (
        "The significance of this result is uncertain, so it should not guide care or prenatal testing by itself. "
        "Testing the parents may help to interpret it."
    )
    advice_if_no_result: str = "Please send a new sample."
    stock_conclusions: str = ""  # one to a line, on offer in a sample's details
    validation: str = "For research use until a laboratory has validated it."

    @property
    def roles(self) -> tuple[str, ...]:
        """Of those who sign by hand."""
        return tuple(filter(None, map(str.strip, self.countersignatures.splitlines())))
