"""BehaviorTree.CPP XML, versions 3 and 4."""
