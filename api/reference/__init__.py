"""The words and examples of the OpenAPI document, and the page that shows it."""
