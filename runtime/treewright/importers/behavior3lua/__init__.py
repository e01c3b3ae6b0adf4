"""behavior3lua JSON, which behavior3-ts shares."""
