"""What only an embryo's analysis does: QC against its batch, a parent's translocation, and masking the sex."""
