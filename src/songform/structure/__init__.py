"""Section borders and labels: features, prediction, decoding and the shipped weights."""
