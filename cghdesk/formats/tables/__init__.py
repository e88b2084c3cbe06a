"""What all readers share (`reader`, `reading`, positions and scales), and the tables of no vendor."""
