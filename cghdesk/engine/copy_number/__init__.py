"""From ratios to copies: an array's response, and the number of X and Y."""
