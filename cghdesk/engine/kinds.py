"""The settings that only tumours have, and those that only embryos have."""

from dataclasses import dataclass

from cghdesk.model.settings import setting

LEAST_PURITY = 0.1  # below it, a whole chromosome's change is no higher than an array's own errors


@dataclass(frozen=True)
class Tumour:
    purity: float = setting(
        0.0, "Pathologist's purity",
        "The share of tumour cells as estimated by eye or by flow. It favours the solutions near it. 0 is not given.",
        "%", (0, 100), zero_is_unset=True,
    )  # fmt: skip
    response: float = setting(
        0.0, "Known response",
        "The share of the ideal ratio that this design shows, as the QC tab gives it for a normal sample against the "
        "other sex. 0 reads it from X, or else assumes 90%.", "%", (0, 100), zero_is_unset=True,
    )  # fmt: skip
    chosen_purity: float = setting(
        0.0, "Chosen purity", "The purity to use in place of the fitted one. 0 leaves it to the fit.",
        "%", (0, 100), zero_is_unset=True,
    )  # fmt: skip
    chosen_copies: int = setting(
        0, "Chosen baseline", "A tumour cell's copies of what lies at zero. 0 leaves it to the fit.",
        "copies", (0, 4), zero_is_unset=True,
    )  # fmt: skip
    gene_panel: str = setting("", "Gene panel", "One of the laboratory's panels. Empty takes the built-in genes.")


@dataclass(frozen=True)
class Embryo:
    translocation: str = setting(
        "", "Parent's translocation", "In ISCN, as t(4;8)(p16.1;p23.1). Its segments are tested directly."
    )
    mask_sex: bool = setting(
        False, "Mask the sex",
        "Withholds X and Y from every plot, table and report, unless an aneuploidy shows them.",
    )  # fmt: skip
    euploid_below: float = setting(
        0.0, "Euploid below",
        "A mosaic in fewer cells than this is set aside. The band's upper end is Mosaic below, under Calling.",
        "% of cells", (0, 50),
    )  # fmt: skip
