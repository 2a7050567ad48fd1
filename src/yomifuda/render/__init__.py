"""Results, shown: HTML pages and terminal tables. Their words are in messages/report.toml."""
