"""Statistics over a collection: arrays in, arrays and plain values out."""
