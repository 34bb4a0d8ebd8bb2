"""All that the server does between HTTP and the store. `assembly` puts its folders together."""
