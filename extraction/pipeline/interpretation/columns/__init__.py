"""What each column holds: from its content, its heading and the printed form."""
