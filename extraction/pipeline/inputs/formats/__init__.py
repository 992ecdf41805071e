"""One module for each format of file that holds tables or facts."""
