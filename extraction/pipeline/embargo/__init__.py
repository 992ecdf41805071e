"""Works out how late each entry can be, which is what the embargo goes by."""
