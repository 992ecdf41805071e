"""The archive's things as plain values, shared by the pipeline and the portal. No Django."""
