"""JSON as people type it and as Treewright lays it out, and the reading of an object's keys."""
