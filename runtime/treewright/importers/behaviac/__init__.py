"""behaviac XML, as its designer saves it and as it exports it."""
