"""Answers as Slack's and Twilio's APIs do, so that the real channels run with no account."""
