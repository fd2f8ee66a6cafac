"""The manuscript, in Word and in LaTeX."""
