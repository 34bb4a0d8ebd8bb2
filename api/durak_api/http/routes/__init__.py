"""One module of thin routes for each part of the API."""
