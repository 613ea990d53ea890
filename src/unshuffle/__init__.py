"""Put shuffled text back in order."""
