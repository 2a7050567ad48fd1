"""What texts say of their subjects."""
