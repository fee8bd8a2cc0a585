"""Layer 1: arrays, frames and files become one checked table with labels."""
