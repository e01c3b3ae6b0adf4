"""Every module here is imported, and its `@built_in` classes become node types."""
