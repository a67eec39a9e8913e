"""What everything else uses: array types, errors, limits, threads, words and settings."""
