"""Tables from the databases that whoever starts the app has named. A visitor picks among those names."""
