"""What each mode can and cannot do, for the cases that the training data hardly holds."""

# The most that a mode keeps up for two minutes, in m/s, with room for position error.
TOP_SPEED = {
    "still": 3.0,
    "walk": 3.2,
    "run": 6.5,
    "bike": 17.0,
    "car": 60.0,
    "bus": 36.0,
    "tram": 30.0,
    "subway": 40.0,
    "train": 105.0,
    "airplane": 400.0,
}
