"""Results as Plotly figures, for pages and reports alike."""
