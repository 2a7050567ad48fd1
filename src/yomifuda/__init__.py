"""Tags with no training data for Japanese and English text, from one topic model."""
