"""Opening, saving and closing projects."""
