"""What only a series has: its windows, timetable and seasons, and its continuation."""
