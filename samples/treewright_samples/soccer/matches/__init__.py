"""Series of seeded matches between two teams, and what can be concluded from them."""
