"""Between memory and the disk: saving, exporting and recovery."""
