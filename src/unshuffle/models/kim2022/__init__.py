"""Kim and Skiena's pipeline, as `unshuffle reproduce kim2022` leaves it on disk."""
