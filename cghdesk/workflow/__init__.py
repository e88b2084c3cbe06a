"""Every use case and rule, without Qt. `workbench.Workbench` is the way in."""
