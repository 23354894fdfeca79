"""What the library needs from the server: the sentence model and the companion extension."""
