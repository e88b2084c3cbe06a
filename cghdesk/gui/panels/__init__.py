"""The sample list, the method panel and the tabs."""
