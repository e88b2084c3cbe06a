"""What calls mean: annotation, triage, evidence, ISCN, ACMG, inheritance, and samples seen together."""
