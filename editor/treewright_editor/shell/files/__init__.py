"""Opening, saving, exporting, watching and recovering files, and the questions that go with that."""
