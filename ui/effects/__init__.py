"""The Model page's Effects tab."""
