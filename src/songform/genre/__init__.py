"""Genre: features, prediction, the map from tags to genres and the shipped weights."""
