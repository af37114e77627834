"""Pages, the JSON API, charts and security. The only package that knows FastAPI, Jinja and Plotly."""
