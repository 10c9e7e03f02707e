"""The findings and the live app, as tools of the Model Context Protocol."""
