"""Fields for arguments, declarations and unread keys, which the inspector and the project's panels share."""
