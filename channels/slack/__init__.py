"""Direct messages in Slack. slack-sdk and aiohttp are imported only once it is set up."""
