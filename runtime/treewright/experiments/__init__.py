"""Many seeded runs of a world, and what can be concluded from them."""
