"""The outside world: a folder for each channel, what they share, and other calls that go out."""
