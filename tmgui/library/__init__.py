"""The SQLite store of people, points, labels and predictions."""
