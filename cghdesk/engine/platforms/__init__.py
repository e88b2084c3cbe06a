"""From a platform's measurements to a profile that the rest of the engine shares."""
