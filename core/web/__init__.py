"""HTML, CSS and JavaScript that pages and the HTML report share. None of it knows Streamlit."""
