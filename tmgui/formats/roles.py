"""What a column of a table can be, in words for the user."""

# A table needs a time, and either a position or all three axes of acceleration. The two "first"
# roles go to the column that holds the date, whether or not it also holds the time of day.
ROLES: dict[str, str] = {
    "time": "Time",
    "date": "Date, if the time has its own column",
    "day_first": "Date or time, day first (31/12/2024)",
    "month_first": "Date or time, month first (12/31/2024)",
    "lat": "Latitude",
    "lon": "Longitude",
    "altitude": "Altitude",
    "accuracy": "Accuracy of the position",
    "speed": "Speed",
    "ax": "Acceleration x",
    "ay": "Acceleration y",
    "az": "Acceleration z",
    "gx": "Gyroscope x",
    "gy": "Gyroscope y",
    "gz": "Gyroscope z",
}
