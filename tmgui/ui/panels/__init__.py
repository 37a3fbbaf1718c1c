"""The panels around the map: calendar, totals, list of legs and the selected leg."""
