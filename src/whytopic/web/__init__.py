"""The local web app and the REST API. They need the extra `web`."""
