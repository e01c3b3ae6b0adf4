"""What is made of a trace: explanations, a history, recordings and a heat map."""
