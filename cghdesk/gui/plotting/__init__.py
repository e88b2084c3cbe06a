"""Drawing that the views and the report share."""
