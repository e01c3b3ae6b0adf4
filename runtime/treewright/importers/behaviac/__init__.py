"""behaviac's trees, as its designer saves them and as it exports them, in XML or JSON."""
