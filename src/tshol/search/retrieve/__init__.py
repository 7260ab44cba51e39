"""From a query's tree to ranked pages."""
