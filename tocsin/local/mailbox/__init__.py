"""A mailbox for development: takes mail on loopback, stands in for Slack and Twilio, shows all."""
