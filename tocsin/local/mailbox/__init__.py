"""A mailbox for development: takes mail over SMTP on loopback and shows it on a page."""
